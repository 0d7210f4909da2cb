#pragma once

#include <array>
#include <initializer_list>
#include <vector>

#include "libsig/match/copies/full_size/registration.hpp"

namespace sig::copies {

/// The same part of two registered pictures, small enough to stay in the cache.
struct Patch {
  static constexpr int kSide = 96;

  Patch(const Registration& registration, const Pyramid::Layer& layer, Pixel its_corner);

  /// Of the fixed picture, 0, or the moving one.
  const float* row(int which, int y) const {
    return planes[which][y + Registration::kRim] + Registration::kRim;
  }
  int stride() const { return planes[0].stride(); }

  Pixel corner;
  std::array<FloatPlane, 2> planes;
  /// In each row, both pictures show the columns from the first up to the second.
  std::array<std::array<int, 2>, kSide> spans{};
};

/// The difference at a pixel is taken for a sum of these: four terms of a tone curve, and then a
/// shift and a blur, each across and down.
using Regressors = std::array<float, 8>;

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

  Differences(const Patch& patch, Pixel corner, Regressors amounts);

  /// By a pixel of the patch.
  const float* at(int x, int y) const { return &rows[y % kSide][x % kSide]; }

  std::array<std::array<float, kSide>, kSide> rows{};
  float peak = 0;
};

}  // namespace sig::copies
