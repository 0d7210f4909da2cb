#pragma once

#include "libsig/match/copies/check/verdict.hpp"
#include "libsig/match/copies/closer/closeup.hpp"

namespace sig {

/// Settles a doubt about two pictures, the example first.
Findings look_closer(const Closeup& example, const Closeup& other, const Doubt& doubt);

}  // namespace sig
