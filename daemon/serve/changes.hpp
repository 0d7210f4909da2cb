#pragma once

#include "akin/protocol.hpp"
#include "daemon/query/context.hpp"
#include "daemon/serve/caller.hpp"

namespace akind {

/// Sends one page of the feed, after waiting for a change if the request says so.
akin::ChangesSummary send_changes(const akin::Changes& request, const Context& context,
                                  Caller& caller);

}  // namespace akind
