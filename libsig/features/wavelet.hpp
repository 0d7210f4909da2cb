#pragma once

#include <array>

#include "libsig/image/plane.hpp"

namespace sig {

/// One level of a wavelet transform. Each band has half the side of what was transformed.
struct Bands {
  ShortPlane smooth;
  /// Answers to vertical edges.
  ShortPlane vertical;
  ShortPlane horizontal;
  ShortPlane diagonal;
};

inline constexpr int kWaveletLevels = 3;

/// Finest first. Each level transforms the smooth band of the one before.
using Wavelet = std::array<Bands, kWaveletLevels>;

/// The reversible 5/3 integer lifting transform of Calderbank, Daubechies, Sweldens and Yeo,
/// columns first, mirrored at the borders. The side must be a multiple of 8.
Wavelet lifting_wavelet(const ShortPlane& plane);

}  // namespace sig
