#pragma once

#include <vector>

#include "libsig/match/copies/check/mismatches.hpp"
#include "libsig/match/copies/full_size/regression.hpp"

namespace sig::copies {

/// What differs between registered pictures that tones, blur and a slight shift do not explain.
struct Residual {
  static constexpr int kCellSide = Differences::kCellSide;
  /// No difference of fewer grey levels is of interest.
  static constexpr float kFaintest = 8;

  /// The fixed picture's layer that was compared: the largest whose detail both pictures have.
  const Pyramid::Layer* layer = nullptr;
  /// The cells that differ by more than kFaintest. The fixed picture is their wide one, and their
  /// mass is their greatest difference.
  std::vector<Mismatch> cells;
  /// The usual greatest difference in a cell that shows something.
  float noise = 0;
  /// How far apart the tones of the pictures were, in grey levels.
  float retoning = 0;
  /// And their sharpness: half the difference of their blurs' variances, in pixels.
  float blur_gap = 0;
  /// What was taken off the whole picture.
  Regressors overall{};
  ResidualHash hash{};

  /// `least` grey levels more than noise and editing can explain.
  float limit(float least) const;
  /// Whether even the usual cell differs by more than any noise does.
  bool is_everywhere() const;
};

Residual residual_of(const Registration& registration);

}  // namespace sig::copies
