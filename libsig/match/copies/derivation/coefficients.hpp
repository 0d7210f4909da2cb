#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "libsig/match/copies/derivation/rendition.hpp"
#include "libsig/match/copies/signature/dct.hpp"

namespace sig::derivation {

using copies::kBlock;
using copies::kCoefficients;

/// The DCT of one block, row by row.
using Coefficients = std::array<float, kCoefficients>;

/// Rounding pixels to whole levels, a few times over, moves few coefficients by more than this.
inline constexpr float kPixelRounding = 0.75F;

inline float square(float value) {
  return value * value;
}

/// Whether a coefficient that was rounded to a multiple of `step` is other than zero.
inline bool is_kept(float found, float step) {
  return std::abs(found) > std::max(step / 2, 2 * kPixelRounding);
}

/// Adds up `term` of each place in a block, in an order that the compiler can do in vectors.
template <typename Term>
float sum_of(const Term& term) {
  Coefficients terms;
  for (int at = 0; at < kCoefficients; ++at) {
    terms[at] = term(at);
  }

  std::array<float, kBlock> sums{};
  for (int row = 0; row < kBlock; ++row) {
#pragma GCC unroll 1
    for (int column = 0; column < kBlock; ++column) {
      sums[column] += terms[row * kBlock + column];
    }
  }
  return ((sums[0] + sums[4]) + (sums[1] + sums[5])) + ((sums[2] + sums[6]) + (sums[3] + sums[7]));
}

/// What the encoders of a copy are known to have done, at most, to the coefficients of one channel.
struct Bounds {
  /// `earlier_quality` is that of a JPEG which the copy was made from, or 0.
  Bounds(const Rendition& copy, int channel, int earlier_quality = 0);
  /// For the macroblock of a WebP that has the pixel at `place`.
  Bounds(const Quantisation& webp, int channel, Pixel place);

  /// The coarser of the two files' steps.
  Coefficients steps{};
  Coefficients errors{};
  /// The most by which rounding has shifted the mean of a block, in grey levels.
  float mean_error = 0;
  /// About the most that a JPEG's errors add up to in one pixel. Zero for other files.
  float pixel_error = 0;
};

/// A JPEG's bounds hold for what it coded, but a decoder clips colours to their range and drops
/// what lies beyond the picture's edge. Of the blocks that would be shown as `found`, this is the
/// one that exceeds the bounds least. The block starts at `corner` of `picture`.
Coefficients as_coded(const Coefficients& predicted, const Coefficients& found,
                      const Bounds& bounds, const Picture& picture, Pixel corner, int channel);

}  // namespace sig::derivation
