#pragma once

#include <array>
#include <vector>

#include "libsig/decode/color_numbers.hpp"
#include "libsig/image/shrinker.hpp"

namespace sig {

inline constexpr int kNoChroma = 128;

/// How a plane of luma and two of chroma stand for RGB, at a byte a sample.
struct YcbcrCoding {
  /// What each plane holds for black.
  std::array<int, 3> black{};
  /// Red, green and blue, each as a sum of the planes' differences from black.
  std::array<std::array<float, 3>, 3> to_rgb{};
};

YcbcrCoding coding_of(const VideoColors& colors);

/// RGB from three planes that shrink to the same size. The coding is linear, so it can wait until
/// there are few pixels. A lone plane is grey as it is.
Raster join_planes(std::vector<Shrinker> planes, const YcbcrCoding& coding);

/// Pixels from planes of red, green and blue.
Raster interleave(const std::array<std::vector<std::uint8_t>, 3>& rgb, Size size);

}  // namespace sig
