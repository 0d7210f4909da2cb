#pragma once

#include <array>

#include "libsig/features/lab.hpp"

namespace sig {

inline constexpr int kLightnessBins = 5;
inline constexpr int kOpponentBins = 7;

/// Shares of the picture, indexed by lightness, then a, then b.
using ColorHistogram = std::array<float, kLightnessBins * kOpponentBins * kOpponentBins>;

/// Each sample is shared among its eight nearest bins, so that a slight cast moves little weight.
/// Bins are narrowest near grey, where most of a photograph lies.
ColorHistogram color_histogram(const Lab& lab);

}  // namespace sig
