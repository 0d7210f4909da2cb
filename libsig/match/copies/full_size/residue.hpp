#pragma once

#include <vector>

#include "libsig/match/copies/check/blemishes.hpp"
#include "libsig/match/copies/full_size/overlay.hpp"

namespace sig::copies {

/// What differs between overlaid pictures that tones, blur and a slight shift do not explain.
struct Residue {
  static constexpr int kCellSide = 8;
  /// No difference of fewer grey levels is of interest.
  static constexpr float kFaintest = 8;

  /// The still picture's layer that was compared: the largest whose detail both pictures have.
  const Pyramid::Layer* layer = nullptr;
  /// The cells that differ by more than kFaintest. The still picture is their wide one, and their
  /// mass is their greatest difference.
  std::vector<Blemish> cells;
  /// The usual greatest difference in a cell that shows something.
  float noise = 0;
  /// How far apart the tones of the pictures were, in grey levels.
  float retoning = 0;
  /// And their sharpness: half the difference of their blurs' variances, in pixels.
  float blur_gap = 0;
  Trace trace{};
};

Residue residue_of(const Overlay& overlay);

}  // namespace sig::copies
