#pragma once

#include <array>

#include "libsig/features/wavelet.hpp"

namespace sig {

/// How strong the coefficients of one band are.
struct BandEnergy {
  /// The mean of their squares.
  float energy = 0;
  /// The mean of their absolute values.
  float magnitude = 0;
  /// The mean of their cubes: positive where light specks outweigh dark ones.
  float skew = 0;
};

struct LevelEnergy {
  BandEnergy vertical;
  BandEnergy horizontal;
  BandEnergy diagonal;
};

/// Finest first.
using WaveletEnergy = std::array<LevelEnergy, kWaveletLevels>;

/// The coarsest bands must have an even side.
WaveletEnergy wavelet_energy(const Wavelet& wavelet);

/// From -1 to 1: how far the details of two channels rise and fall together. Both levels must have
/// one side.
float detail_correlation(const Bands& one, const Bands& other);

/// Positive when most samples lie below the mean and a few far above it.
float sample_skewness(const ShortPlane& plane);

}  // namespace sig
