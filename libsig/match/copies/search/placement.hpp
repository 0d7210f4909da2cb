#pragma once

#include <optional>
#include <vector>

#include "libsig/match/copies/search/query.hpp"

namespace sig::copies {

/// The evidence for a key hit once its best keypoint has been read in full, or zero if that refutes
/// it.
int weigh_hit(const CopyQuery& example, const CopySketch& other, const KeyHit& hit);

/// The maps from the example's unit frame to the other's that keypoints suggest. They are good to a
/// few hundredths.
std::vector<Affine> placements(const CopyQuery& example, const CopySketch& sketch);

/// The one of those under which the pictures match best, if they roughly do.
std::optional<Affine> place(const CopyQuery& example, const CopySketch& sketch,
                            const CopyThumbnail& thumbnail);

}  // namespace sig::copies
