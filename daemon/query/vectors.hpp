#pragma once

#include <functional>

#include "akin/protocol.hpp"
#include "daemon/query/context.hpp"

namespace akind {

/// Gives `take` the vectors that the rankings compare, as floats of unit length.
akin::VectorsSummary list_vectors(const akin::Vectors& request, const Context& context,
                                  const std::function<void(const akin::Vector&)>& take);

}  // namespace akind
