#pragma once

#include <utility>
#include <vector>

#include "akin/protocol.hpp"
#include "daemon/query/context.hpp"

namespace akind {

/// The series in the order of their first files' paths, less those whose files are all kept.
std::pair<std::vector<akin::Group>, akin::DupesSummary> find_series(const akin::Series& request,
                                                                    const Context& context);

}  // namespace akind
