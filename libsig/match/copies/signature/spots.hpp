#pragma once

#include "libsig/match/copies/signature/content.hpp"
#include "libsig/match/copies/signature/copy_signature.hpp"

namespace sig::copies {

/// Spot::size counts this many to a doubling of the radius.
inline constexpr float kSizesADoubling = 48;

/// The spots of the content in `box`, whose true sides are as `shape`'s. The first of the first
/// kind stands for the whole content. A flat picture has none.
decltype(CopySketch::spots) find_spots(const Plane& grey, const Box& box, Point shape);

/// Where a spot is in the unit frame.
inline Point place_of(const Spot& spot) {
  return {(static_cast<float>(spot.x) - 127.5F) / 256, (static_cast<float>(spot.y) - 127.5F) / 256};
}

}  // namespace sig::copies
