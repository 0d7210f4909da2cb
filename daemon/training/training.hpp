#pragma once

#include "akin/protocol.hpp"
#include "daemon/query/context.hpp"

namespace akind {

/// Fits a model to labelled pictures, and adopts it if it is better or was asked for by name.
akin::Training train(const akin::Train& request, const Context& context);

/// Measures how well rankings put pictures with a shared label first.
akin::Evaluation evaluate(const akin::Eval& request, const Context& context);

}  // namespace akind
