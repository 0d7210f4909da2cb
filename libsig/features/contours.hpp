#pragma once

#include <cstdint>
#include <vector>

#include "libsig/image/plane.hpp"

namespace sig {

struct ContourPoint {
  std::int16_t x = 0;
  std::int16_t y = 0;
  /// The gradient there, which points across the contour to its lighter side.
  std::int16_t across_x = 0;
  std::int16_t across_y = 0;
};

struct Contours {
  /// Of the plane that they were found in.
  int side = 0;
  /// Contour after contour.
  std::vector<ContourPoint> points;
  /// How many points each contour has.
  std::vector<int> lengths;
};

/// The zero crossings of the Laplacian of the blurred plane, where its slope is steep, joined with
/// their eight neighbours. Specks are left out.
Contours find_contours(const ShortPlane& lightness);

}  // namespace sig
