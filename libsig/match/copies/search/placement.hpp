#pragma once

#include <optional>

#include "libsig/match/copies/search/probes.hpp"
#include "libsig/match/copies/signature/content.hpp"

namespace sig::copies {

/// A picture whose copies are sought, with what every comparison needs worked out once.
struct CopyQuery {
  CopyQuery(const CopySketch& its_sketch, const CopyThumbnail& its_thumbnail)
      : sketch(its_sketch), thumbnail(its_thumbnail), frame(its_sketch), probes(its_sketch) {}

  const CopySketch& sketch;
  const CopyThumbnail& thumbnail;
  Frame frame;
  Probes probes;
};

/// The evidence for a key hit once its best keypoint has been read in full, or zero if that refutes
/// it.
int weigh_hit(const CopyQuery& example, const CopySketch& other, const KeyHit& hit);

/// The map from the example's unit frame to the other's that most keypoints agree on, if the
/// pictures roughly match under it. It is good to a few hundredths.
std::optional<Affine> place(const CopyQuery& example, const CopySketch& sketch,
                            const CopyThumbnail& thumbnail);

}  // namespace sig::copies
