#pragma once

#include <optional>
#include <vector>

#include "libsig/match/copies/search/query.hpp"

namespace sig::copies {

/// Whether two keypoints may be one, in pictures of these shapes of which one lies within the
/// other.
bool may_correspond(const Keypoint& probe, Point shape, const Keypoint& keypoint,
                    Point other_shape);

/// A quick test that one pair of keypoints in a hundred passes by chance: no bit differs that is
/// stable in both.
inline bool share_stable_bits(const Keypoint& a, const Keypoint& b) {
  return ((a.code ^ b.code) & a.stable & b.stable) == 0;
}

struct KeypointInPicture {
  const CopySketch& sketch;
  /// As Frame has it.
  Point shape;
  const Keypoint& keypoint;
};

/// Whether two keypoints that may correspond stand for the whole pictures, or a further pair lies
/// as they suggest. It is far quicker than place().
bool is_supported(const KeypointInPicture& example, const KeypointInPicture& other);

/// The evidence for a key hit once its best keypoint has been read in full, or zero if that refutes
/// it.
int weigh_hit(const CopyQuery& example, const CopySketch& other, const KeyHit& hit);

/// The maps from the example's unit frame to the other's that keypoints suggest. They are good to a
/// few hundredths.
std::vector<Affine> placements(const CopyQuery& example, const CopySketch& sketch);

/// The one of those under which the pictures match best, if they roughly do.
std::optional<Affine> place(const CopyQuery& example, const CopySketch& sketch,
                            const CopyThumbnail& thumbnail);

struct Placement {
  Affine to_other;
  /// How well the pictures' blocks match under it, up to 1.
  float match = 0;
};

/// As place(), but the example is not described again in the other's shape.
std::optional<Placement> place_unstretched(const CopyQuery& example, const CopySketch& sketch,
                                           const CopyThumbnail& thumbnail);

}  // namespace sig::copies
