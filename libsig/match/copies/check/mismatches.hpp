#pragma once

#include <algorithm>
#include <climits>
#include <span>
#include <vector>

#include "libsig/match/copies/check/tiles.hpp"

namespace sig::copies {

/// Tiles in which two pictures differ.
struct Mismatch {
  int left = INT_MAX;
  int top = INT_MAX;
  int right = 0;
  int bottom = 0;
  /// The number of tiles, each weighed by how much it differs.
  float mass = 0;
  /// Sums over the tiles.
  float pixels = 0;
  GradientSums gradients;
  float excess = 0;
  float deviation = 0;

  Mismatch operator+(const Mismatch& other) const;

  int length() const { return std::max(right - left, bottom - top); }
  int thickness() const { return std::min(right - left, bottom - top); }

  /// From -1, when only the close picture has detail here, to 1, when only the wide one has.
  float side() const { return (gradients.wide - gradients.close) / gradients.misfit(); }
  /// A side() well past one means the same detail in both pictures, and only fainter in one.
  bool is_only_contrast() const { return std::abs(side()) >= 1.3F; }
  /// Near 1 when one picture is the lighter throughout, as under a mark of one colour. Near 0 when
  /// something has moved, which lightens as much as it darkens.
  float evenness() const { return std::abs(excess) / deviation; }
};

/// Sums up those of `tiles`, one tile each, that are within `reach` of each other.
std::vector<Mismatch> join_touching(std::span<const Mismatch> tiles, int reach);

}  // namespace sig::copies
