#pragma once

#include <optional>

#include "libsig/match/copies/content.hpp"
#include "libsig/match/copies/probes.hpp"

namespace sig::copies {

/// A guess, good to a few hundredths, at how one picture lies on another.
struct Placement {
  /// From the example's unit frame to the other's.
  Affine to_other;
  /// Higher when more spots and the block means bear it out.
  float support = 0;
};

/// A picture whose copies are sought, with what every comparison needs worked out once.
struct Sought {
  Sought(const CopySketch& its_sketch, const CopyPrint& its_print)
      : sketch(its_sketch), print(its_print), frame(its_sketch), probes(its_sketch) {}

  const CopySketch& sketch;
  const CopyPrint& print;
  Frame frame;
  Probes probes;
};

/// How unlike a key hit's spots are, unless they are too unlike, or too far from where a copy would
/// have them. Reads one spot of `other`, and its size.
std::optional<int> weigh_hit(const Sought& example, const CopySketch& other, SpotMatch hit);

/// The placement that most spots agree on, if the pictures roughly match there.
std::optional<Placement> place(const Sought& example, const CopySketch& sketch,
                               const CopyPrint& print);

}  // namespace sig::copies
