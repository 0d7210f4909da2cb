#pragma once

#include "akin/protocol.hpp"
#include "daemon/query/context.hpp"

namespace akind {

/// Reads the examples, selects the files to search, takes the candidates for the examples'
/// signatures, and gives the files that hold those. An example is never a match, under any name.
akin::Answer find(const akin::Find& request, const Context& context);

/// The same, but only one page of the matches if the request has a cursor.
akin::Answer find_page(const akin::Find& request, const Context& context);

/// Gives `take` how each query went, in their order.
akin::Count find_each(const akin::FindEach& request, const Context& context,
                      const std::function<void(const akin::Finding&)>& take);

akin::Comparison compare(const akin::Compare& request, const Context& context);

akin::Description describe(const akin::Describe& request, const Context& context);

}  // namespace akind
