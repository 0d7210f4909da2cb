#pragma once

#include <array>

#include "libsig/features/contours.hpp"
#include "libsig/image/picture.hpp"

namespace sig {

/// What a picture's contours add up to. Stronger contours count for more. Apart from the lengths,
/// nothing here depends on how many there are, so photographs and drawings share one scale.
struct Shape {
  /// In points.
  float total_length = 0;
  float longest = 0;
  float mean_length = 0;

  /// The mean place, from -1 (left, top) to 1.
  float center_x = 0;
  float center_y = 0;
  /// Root mean square distances from that place.
  float spread_x = 0;
  float spread_y = 0;
  /// The correlation of x and y: positive from top left to bottom right.
  float slant = 0;
  /// Positive when the contours spread wider at the bottom than at the top.
  float taper = 0;
  /// From 0 to 1, at the picture's true proportions, whichever way the long axis lies.
  float elongation = 0;

  /// The shares in four rings around the mean place, inmost first, sized to the spread.
  std::array<float, 4> rings{};
  /// The shares in a grid of three by three, row after row.
  std::array<float, 9> regions{};
  /// 1 when every contour circles the mean place, and 0 when each points at it.
  float circling = 0;
  /// How far the contours gather in two, three and four directions from the mean place.
  std::array<float, 3> lobes{};

  /// The shares that run vertically, rising to the right, horizontally, and falling to the right.
  std::array<float, 4> directions{};
  /// How far the contours keep to one direction, and to two at right angles, whichever those are.
  float parallel = 0;
  float square = 0;
  /// How well neighbouring points agree in direction, and how well whole areas do.
  float smoothness = 0;
  float straightness = 0;

  /// The overlap of the contours with their mirror image, left to right and top to bottom.
  float mirror_symmetry = 0;
  float flip_symmetry = 0;
};

/// `full_size` gives the proportions of the picture that was squeezed into the contours' plane.
Shape measure_shape(const Contours& contours, Size full_size);

}  // namespace sig
