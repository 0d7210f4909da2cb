#pragma once

#include <vector>

#include "libsig/match/copies/check/recoloring.hpp"
#include "libsig/match/copies/check/tiles.hpp"

namespace sig::copies {

/// The colours of the thumbnails, the wide one's first, in the cells that both show and that hold
/// none of the `mismatches`.
std::vector<ColorPair> thumbnail_color_pairs(const CopyThumbnail& wide, const CopyThumbnail& close,
                                             const Affine& to_close, const TileSet& mismatches);

}  // namespace sig::copies
