#pragma once

#include <optional>

#include "libsig/match/copies/search/probes.hpp"
#include "libsig/match/copies/signature/content.hpp"

namespace sig::copies {

/// A picture whose copies are sought, with what every comparison needs worked out once.
struct Sought {
  Sought(const CopySketch& its_sketch, const CopyThumbnail& its_print)
      : sketch(its_sketch), thumbnail(its_print), frame(its_sketch), probes(its_sketch) {}

  const CopySketch& sketch;
  const CopyThumbnail& thumbnail;
  Frame frame;
  Probes probes;
};

/// The evidence for a key hit once its best spot has been read in full, or zero if that refutes it.
int weigh_hit(const Sought& example, const CopySketch& other, const KeyHit& hit);

/// The map from the example's unit frame to the other's that most spots agree on, if the pictures
/// roughly match under it. It is good to a few hundredths.
std::optional<Affine> place(const Sought& example, const CopySketch& sketch,
                            const CopyThumbnail& thumbnail);

}  // namespace sig::copies
