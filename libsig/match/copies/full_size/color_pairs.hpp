#pragma once

#include <span>
#include <vector>

#include "libsig/match/copies/check/recoloring.hpp"
#include "libsig/match/copies/full_size/residual.hpp"

namespace sig::copies {

/// The colours of the places that both pictures show, away from `marks`. Each place is named by
/// its cell in the residual.
std::vector<ColorPair> color_pairs(const Registration& registration, const Residual& residual,
                                   std::span<const Mismatch> marks);

}  // namespace sig::copies
