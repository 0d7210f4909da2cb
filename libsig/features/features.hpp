#pragma once

#include "libsig/features/color_histogram.hpp"
#include "libsig/features/cooccurrence.hpp"
#include "libsig/features/edge_histogram.hpp"
#include "libsig/features/haar_magnitude.hpp"
#include "libsig/features/palette.hpp"
#include "libsig/features/region_covariance.hpp"
#include "libsig/features/shape.hpp"
#include "libsig/features/wavelet_energy.hpp"
#include "libsig/image/picture.hpp"

namespace sig {

/// Everything that is measured on a picture.
struct Features {
  Palette palette;
  ColorHistogram colors;
  WaveletEnergy lightness_energy;
  WaveletEnergy a_energy;
  WaveletEnergy b_energy;
  /// Correlations of fine details: of lightness with a, and of a with b.
  float lightness_with_a = 0;
  float a_with_b = 0;
  float lightness_skewness = 0;
  HaarMagnitude haar;
  Cooccurrences cooccurrence;
  EdgeHistogram edges;
  Shape shape;
  RegionCovariance covariance;
};

/// `full_size` is the shape that the picture was squeezed from.
Features measure_features(const Lab& lab, Size full_size, const CellBasis& basis);

}  // namespace sig
