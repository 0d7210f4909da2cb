#pragma once

#include <string>

#include "akin/protocol.hpp"
#include "daemon/query/context.hpp"
#include "daemon/serve/caller.hpp"

namespace akind {

/// Carries out a request, sends its items to `caller`, and gives the line with its result.
std::string answer_request(const akin::Request& request, const Context& context, Caller& caller);

}  // namespace akind
