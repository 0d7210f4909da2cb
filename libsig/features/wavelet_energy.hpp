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

WaveletEnergy wavelet_energy(const Wavelet& wavelet);

}  // namespace sig
