#pragma once

#include <array>

#include "libsig/features/lab.hpp"

namespace sig {

/// In CIE units.
struct MeanColor {
  float lightness = 0;
  float a = 0;
  float b = 0;
  float chroma = 0;
};

/// A picture's colours, in terms that a person would use.
struct Palette {
  MeanColor mean;
  /// Standard deviations.
  MeanColor spread;
  /// The top and bottom quarters, and the middle half both ways.
  MeanColor top;
  MeanColor bottom;
  MeanColor center;

  /// Shares of the picture, which overlap: a bright red area is vivid and red.
  float black = 0;
  float white = 0;
  float grey = 0;
  float vivid = 0;
  float red = 0;
  float orange = 0;
  float brown = 0;
  float beige = 0;
  float yellow = 0;
  float olive = 0;
  float green = 0;
  float turquoise = 0;
  float blue = 0;
  float pale_blue = 0;
  float purple = 0;
};

/// Meant for the wavelet's coarsest approximation. The side must be a multiple of 4.
Palette measure_palette(const Lab& lab);

}  // namespace sig
