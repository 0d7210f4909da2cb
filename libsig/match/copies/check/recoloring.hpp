#pragma once

#include <array>
#include <span>
#include <vector>

#include "libsig/image/color.hpp"
#include "libsig/image/geometry.hpp"

namespace sig::copies {

/// One place in two pictures.
struct ColorPair {
  /// Cb and Cr, less kNeutral.
  std::array<Point, 2> chroma;
  std::array<float, 2> grey{};
  /// How far noise and resampling may have put the two chromas apart.
  float slack = 0;
  /// For the caller, who is told which places stray.
  Pixel place{};
};

/// How the colours of a second picture differ from those of a first.
struct Recoloring {
  /// Whether a filter on the whole picture would not do that: some parts changed and others not.
  bool is_partial = false;
  bool is_visible = false;
  /// -1 if only the second is grey or sepia, and 1 if only the first.
  int richness = 0;
  /// The mean change of chroma beyond the slack, in levels.
  float change = 0;
  /// The places that the best filter does not explain.
  std::vector<Pixel> strays{};
};

/// A `plain` picture whose hues all turned is another variant of an icon or a product. A
/// photograph is still the same one.
Recoloring compare_colors(std::span<const ColorPair> pairs, bool plain);

}  // namespace sig::copies
