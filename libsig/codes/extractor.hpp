#pragma once

#include <array>
#include <cstdint>

#include "libsig/codes/appearance.hpp"
#include "libsig/codes/feature_vector.hpp"
#include "libsig/codes/projection.hpp"
#include "libsig/codes/properties.hpp"

namespace sig {

/// The fitted part of describe(), as it is stored. Unlike a Model, it is the same for every user.
struct Extractor {
  /// A checksum of all that follows.
  std::uint64_t version;
  PropertyValues thresholds;
  CellBasis basis;
  /// Bring each feature to a mean of zero and a standard deviation of kFeatureUnit.
  FeatureVector means;
  FeatureVector gains;
  Projection<kFeatureCount, kDimensions> reduction;

  static const Extractor& built_in();

  Appearance describe(const Picture& square, Size full_size) const;
  Descriptor reduce(const FeatureVector& features) const;
};

inline constexpr float kFeatureUnit = 512;

}  // namespace sig
