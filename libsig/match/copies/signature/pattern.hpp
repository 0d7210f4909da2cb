#pragma once

#include "libsig/match/copies/planes/geometry.hpp"
#include "libsig/match/copies/planes/plane.hpp"
#include "libsig/match/copies/signature/copy_signature.hpp"

namespace sig::copies {

/// A spot with no place yet, for the pattern in `samples`, which is kBlock pixels a side.
Spot describe(const Plane& samples, int firm_bits);

/// The spot as it would be had its pattern been laid in a further `orientation`.
Spot relaid(Spot spot, Orientation orientation);

}  // namespace sig::copies
