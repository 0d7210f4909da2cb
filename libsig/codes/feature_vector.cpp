#include "libsig/codes/feature_vector.hpp"

#include <algorithm>
#include <cmath>

namespace sig {

FeatureVector feature_vector(const Features& features) {
  FeatureVector vector{};
  float* next = vector.data();
  const auto add_roots = [&next](const auto& values) {
    for (const float value : values) {
      *next++ = std::sqrt(value);
    }
  };

  add_roots(features.colors);
  for (const WaveletEnergy& channel :
       {features.lightness_energy, features.a_energy, features.b_energy}) {
    for (const LevelEnergy& level : channel) {
      for (const BandEnergy& band : {level.vertical, level.horizontal, level.diagonal}) {
        *next++ = std::log(1 + band.energy);
        *next++ = std::log(1 + band.magnitude);
      }
    }
  }
  add_roots(features.haar);
  for (const BlockCooccurrence& block : features.cooccurrence) {
    for (const Cooccurrence& matrix : block) {
      add_roots(std::array{matrix.contrast, 1 - matrix.correlation, matrix.energy,
                           1 - matrix.homogeneity});
    }
  }
  for (const EdgeShares& shares : features.edges.local) {
    add_roots(shares);
  }
  add_roots(features.edges.global);
  for (const EdgeShares& shares : features.edges.semi_global) {
    add_roots(shares);
  }
  std::ranges::copy(features.covariance, next);
  return vector;
}

}  // namespace sig
