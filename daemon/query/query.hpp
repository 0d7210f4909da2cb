#pragma once

#include "akin/protocol.hpp"
#include "daemon/query/context.hpp"

namespace akind {

/// Reads the examples, selects the files to search, takes the candidates for the examples'
/// signatures, and gives the files that hold those. An example is never a match, under any name.
akin::Answer find(const akin::Find& request, const Context& context);

akin::Comparison compare(const akin::Compare& request, const Context& context);

akin::Description describe(const akin::Describe& request, const Context& context);

}  // namespace akind
