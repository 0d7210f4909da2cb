#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace sig {

/// For each step or term in a file, its place in a block.
inline constexpr std::array<std::uint8_t, 64> kZigzag = {
    0,  1,  8,  16, 9,  2,  3,  10, 17, 24, 32, 25, 18, 11, 4,  5,  12, 19, 26, 33, 40, 48,
    41, 34, 27, 20, 13, 6,  7,  14, 21, 28, 35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23,
    30, 37, 44, 51, 58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63};

/// The step by which libjpeg, and so most programs, quantise luma or chroma at a `quality` from 1
/// to 100, at a `place` counted row by row. A baseline file has 255 for any that is larger.
inline int standard_step(int quality, bool is_chroma, std::size_t place) {
  // The examples of the standard's Annex K. What is left out of the second is 99.
  static constexpr std::array<std::uint8_t, 64> kLuma = {
      16, 11, 10, 16, 24,  40,  51,  61,  12, 12, 14, 19, 26,  58,  60,  55,
      14, 13, 16, 24, 40,  57,  69,  56,  14, 17, 22, 29, 51,  87,  80,  62,
      18, 22, 37, 56, 68,  109, 103, 77,  24, 35, 55, 64, 81,  104, 113, 92,
      49, 64, 78, 87, 103, 121, 120, 101, 72, 92, 95, 98, 112, 100, 103, 99};
  static constexpr std::array<std::uint8_t, 64> kChroma = {
      17, 18, 24, 47, 0, 0, 0, 0, 18, 21, 26, 66, 0, 0, 0, 0, 24, 26, 56, 0, 0, 0, 0, 0, 47, 66};

  const int percent = quality < 50 ? 5000 / quality : 200 - 2 * quality;
  const int example = (is_chroma ? kChroma : kLuma)[place];
  return std::max(((example == 0 ? 99 : example) * percent + 50) / 100, 1);
}

inline std::array<int, 64> standard_steps(int quality, bool is_chroma) {
  std::array<int, 64> steps{};
  for (std::size_t place = 0; place < steps.size(); ++place) {
    steps[place] = standard_step(quality, is_chroma, place);
  }
  return steps;
}

}  // namespace sig
