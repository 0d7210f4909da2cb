#pragma once

#include "libsig/match/copies/signature/content.hpp"
#include "libsig/match/copies/signature/copy_signature.hpp"

namespace sig::copies {

/// Keypoint::size counts this many to a doubling of the radius.
inline constexpr float kSizesADoubling = 48;

/// The keypoints of the content in `box`, whose true sides are as `shape`'s. The first of the first
/// kind stands for the whole content. A flat picture has none.
decltype(CopySketch::keypoints) find_keypoints(const FloatPlane& grey, const Box& box, Point shape);

/// Very nearly that first keypoint, in a fraction of the time.
Keypoint whole_keypoint(const FloatPlane& grey, const Box& box, Point shape);

/// Where a keypoint is in the unit frame.
inline Point place_of(const Keypoint& keypoint) {
  return {(static_cast<float>(keypoint.x) - 127.5F) / 256,
          (static_cast<float>(keypoint.y) - 127.5F) / 256};
}

}  // namespace sig::copies
