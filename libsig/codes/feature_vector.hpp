#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "libsig/codes/projection.hpp"
#include "libsig/features/features.hpp"

namespace sig {

struct FeatureBlock {
  std::string_view name;
  std::size_t size = 0;
};

/// The parts of a FeatureVector, in order. Zeros fill the rest.
inline constexpr std::array<FeatureBlock, 6> kFeatureBlocks{{
    {"colour histogram", std::tuple_size_v<ColorHistogram>},
    {"wavelet energies", 54},
    {"Haar magnitude", std::tuple_size_v<HaarMagnitude>},
    {"GLCM", 64},
    {"edge histogram", 150},
    {"region covariance", std::tuple_size_v<RegionCovariance>},
}};

constexpr std::size_t feature_block_start(std::size_t block) {
  return block == 0 ? 0 : feature_block_start(block - 1) + kFeatureBlocks[block - 1].size;
}

inline constexpr std::size_t kFeatureCount =
    (feature_block_start(kFeatureBlocks.size()) + kDotStep - 1) / kDotStep * kDotStep;

/// All features in a row, each bent so that equal differences matter about equally.
using FeatureVector = std::array<float, kFeatureCount>;

FeatureVector feature_vector(const Features& features);

}  // namespace sig
