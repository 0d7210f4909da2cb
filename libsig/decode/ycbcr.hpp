#pragma once

#include <array>
#include <vector>

#include "libsig/decode/color_numbers.hpp"
#include "libsig/decode/shrinker.hpp"

namespace sig {

/// How a plane of luma and two of chroma stand for RGB, at a byte a sample.
struct YcbcrCoding {
  /// What each plane holds for these two.
  std::array<int, 3> black{};
  std::array<int, 3> white{};
  /// Red, green and blue, each as a sum of the planes' differences from black.
  std::array<std::array<float, 3>, 3> to_rgb{};
};

YcbcrCoding coding_of(const VideoColors& colors);

/// Grey from one plane, or RGB from three that shrink to the same size. The coding is linear, so
/// it can wait until there are few pixels.
Raster join_planes(std::vector<Shrinker> planes, const YcbcrCoding& coding);

}  // namespace sig
