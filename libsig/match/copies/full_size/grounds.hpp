#pragma once

#include "libsig/match/copies/check/verdict.hpp"
#include "libsig/match/copies/full_size/pyramid.hpp"

namespace sig {

/// check_full_size() for pictures that may be transparent. A cut-out is laid on the ground that an
/// opaque picture shows in its place. Two cut-outs must agree on white and on black.
Findings check_on_common_ground(const Pyramid& example, const Pyramid& other, const Doubt& doubt);

}  // namespace sig
