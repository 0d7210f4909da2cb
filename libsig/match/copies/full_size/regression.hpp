#pragma once

#include <array>
#include <initializer_list>
#include <vector>

#include "libsig/match/copies/full_size/patch.hpp"

namespace sig::copies {

/// The difference at a pixel is taken for a sum of these: four terms of a tone curve, and then a
/// shift and a blur, each across and down.
using Regressors = std::array<float, 8>;

/// Brings the tone curve's terms, which are about 1, near the size of the other regressors.
inline constexpr float kToneUnit = 32;

/// How much lighter the tone curve in `amounts` makes the fixed picture, where their mean is
/// `level`.
float tone_gap(const Regressors& amounts, float level);

/// The regressors at a pixel, and the difference there.
struct Observation {
  Regressors regressors;
  float difference = 0;

  float explained_by(const Regressors& amounts) const;
};

/// Adds each `step`th pixel of a square.
void observe(const Patch& patch, Pixel corner, int side, int step,
             std::vector<Observation>& observations);

/// Amounts near `prior` that explain the observations, but for those that miss by `outliers`.
Regressors fit_regressors(const std::vector<Observation>& observations, const Regressors& prior,
                          std::initializer_list<float> outliers);

/// What is left in a square of a patch once the regressors are taken off.
struct Differences {
  static constexpr int kSide = 32;
  static constexpr int kCellSide = 8;

  struct Cell {
    /// The greatest difference, and the greatest step from the fixed picture's first pixel.
    float peak = 0;
    float step = 0;
  };

  Differences(const Patch& patch, Pixel corner, const Regressors& amounts);

  /// By a pixel of the patch.
  const float* at(int x, int y) const { return &rows[y % kSide][x % kSide]; }
  const Cell& cell_at(int x, int y) const {
    return cells[y % kSide / kCellSide][x % kSide / kCellSide];
  }

  std::array<std::array<float, kSide>, kSide> rows;
  std::array<std::array<Cell, kSide / kCellSide>, kSide / kCellSide> cells;
  float peak = 0;
};

}  // namespace sig::copies
