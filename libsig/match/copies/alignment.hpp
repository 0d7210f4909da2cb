#pragma once

#include "libsig/match/copies/content.hpp"
#include "libsig/match/copies/plane.hpp"

namespace sig::copies {

/// A print decoded for the copy check.
struct Unpacked {
  Unpacked(const CopySketch& sketch, const CopyPrint& print);

  Frame frame;
  Plane grey;
  /// At a quarter and at half of the print's size.
  std::array<Plane, 2> reliefs;
};

/// Improves a map from `wide`'s unit frame to `close`'s until their details lie on each other.
Affine align(const Unpacked& wide, const Unpacked& close, Affine to_close);

/// `source` as seen from the pixels of `like`, given the map between their unit frames.
Plane seen_from(const Plane& like, const Plane& source, const Affine& to_source);

}  // namespace sig::copies
