#pragma once

#include <utility>
#include <vector>

#include "akin/protocol.hpp"
#include "daemon/query/context.hpp"

namespace akind {

/// The groups of a request, those that free the most bytes first, and what they add up to.
std::pair<std::vector<akin::Group>, akin::DupesSummary> find_duplicates(const akin::Dupes& request,
                                                                        const Context& context);

}  // namespace akind
