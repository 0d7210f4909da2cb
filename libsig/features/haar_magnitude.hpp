#pragma once

#include <array>

#include "libsig/image/plane.hpp"

namespace sig {

inline constexpr int kHaarGrid = 8;

/// The mean strength of edges in each cell of a grid, row after row.
using HaarMagnitude = std::array<float, kHaarGrid * kHaarGrid>;

/// Takes one level of the orthonormal Haar transform, and at each place the length of the vector
/// of its LH and HL coefficients, which hardly depends on the edge's direction. The side must be a
/// multiple of 16.
HaarMagnitude haar_magnitude(const ShortPlane& plane);

}  // namespace sig
