#pragma once

#include <array>
#include <cstddef>

#include "libsig/features/features.hpp"

namespace sig {

inline constexpr std::size_t kFeatureCount = 608;

/// All features in a row, each bent so that equal differences matter about equally.
using FeatureVector = std::array<float, kFeatureCount>;

FeatureVector feature_vector(const Features& features);

}  // namespace sig
