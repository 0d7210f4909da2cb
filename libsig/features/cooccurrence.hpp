#pragma once

#include <array>

#include "libsig/image/plane.hpp"

namespace sig {

/// The properties of one grey-level co-occurrence matrix (GLCM).
struct Cooccurrence {
  float contrast = 0;
  /// 1 where the grey level does not vary.
  float correlation = 0;
  float energy = 0;
  float homogeneity = 0;
};

inline constexpr int kGreyLevels = 16;
inline constexpr int kCooccurrenceGrid = 2;

/// For neighbours at 0, 45, 90 and 135 degrees.
using BlockCooccurrence = std::array<Cooccurrence, 4>;

/// For each block of a grid, row after row.
using Cooccurrences = std::array<BlockCooccurrence, kCooccurrenceGrid * kCooccurrenceGrid>;

/// Cuts 0 to 255 into kGreyLevels equal steps, and counts the pairs that lie inside one block, in
/// both orders.
Cooccurrences cooccurrences(const ShortPlane& lightness);

}  // namespace sig
