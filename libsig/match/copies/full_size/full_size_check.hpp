#pragma once

#include "libsig/match/copies/check/verdict.hpp"
#include "libsig/match/copies/full_size/pyramid.hpp"

namespace sig {

/// Settles a doubt about two pictures, the example first.
Findings check_full_size(const Pyramid& example, const Pyramid& other, const Doubt& doubt);

}  // namespace sig
