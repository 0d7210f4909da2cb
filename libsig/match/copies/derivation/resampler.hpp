#pragma once

#include <array>

#include "libsig/image/line_filter.hpp"
#include "libsig/image/picture.hpp"

namespace sig::derivation {

inline constexpr int kKernels = 10;
inline constexpr int kBicubic = 5;

/// A filter for some lines of a resized picture, and the source's lines that it reads.
struct Window {
  /// It counts from `begin`.
  LineFilter filter;
  int begin = 0;
  int length = 0;
};

/// The way in which some program resized a picture.
struct Resampler {
  /// Makes `count` lines of the result from `first` on, along axis 0 (across) or 1 (down). Lines
  /// beyond the result's edge repeat that edge.
  Window window(int axis, int first, int count) const;

  Size from;
  Size to;
  /// The share of each of the kernels that programs use. They add up to one and none is negative,
  /// so no mixture sharpens more than a plain resampler does.
  std::array<float, kKernels> shares{};
  /// For each axis, how far the result's two ends lie from the source's, in the result's pixels.
  /// Programs round sizes and place their samples in different ways.
  std::array<std::array<float, 2>, 2> shifts{};
  /// Whether it averaged light, as photo editors do, and not the levels of sRGB.
  bool is_linear = false;
};

}  // namespace sig::derivation
