#pragma once

#include "akin/client.hpp"

namespace akin::window {

/// Whether it has neither examples nor words.
bool is_blank(const Find& query);

/// Look-alikes come stacked. The examples' own copies come one by one, each with how it differs.
/// It waits for the query's folders only if it is given `while_waiting`. A blank query has no
/// matches, nor has an index that is still empty.
Answer answer_to(Client& client, Find query, const OnProgress& while_waiting = {});

}  // namespace akin::window
