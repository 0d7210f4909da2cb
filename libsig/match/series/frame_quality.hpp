#pragma once

#include <array>
#include <cstdint>

#include "libsig/decode/decode.hpp"

namespace sig::series {

/// How sharp and how well exposed a frame is. Any bit pattern is safe to use.
///
/// Sharpness is the ratio of a tile's fine gradient energy, less that of the noise, to its coarse
/// gradient energy. So it does not depend on contrast. Each energy is the geometric mean over two
/// directions, so that a shake along either counts. Only frames of one scene, measured at one
/// size, can be compared.
struct FrameQuality {
  static constexpr int kTilesASide = 12;
  static constexpr int kTiles = kTilesASide * kTilesASide;
  /// What stands for one in the logarithms, and in the entropy.
  static constexpr float kUnit = 31;

  /// The natural logarithm of that ratio, at twice kUnit: near zero for a wholly blurred tile.
  std::array<std::uint8_t, kTiles> sharpness{};
  /// From 0, where a tile shows nothing but noise, to 255.
  std::array<std::uint8_t, kTiles> confidence{};
  /// Of the histogram of grey levels, in bits.
  std::uint8_t entropy = 0;
  /// The share of pixels that are burnt out, in 255ths.
  std::uint8_t burnt = 0;
  /// The mean grey level.
  std::uint8_t lightness = 0;
  /// Nonzero if it is mostly print or writing on paper.
  std::uint8_t is_page = 0;
};

/// Larger frames are measured at this many pixels a side. A 12-megapixel JPEG then decodes at half
/// its size, and a blur of two of its pixels still shows.
inline constexpr std::uint32_t kMeasuredSide = 1500;

FrameQuality measure_frame(const Decoded& decoded);

}  // namespace sig::series
