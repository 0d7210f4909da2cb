#pragma once

#include <array>

#include "libsig/codes/appearance.hpp"
#include "libsig/features/features.hpp"

namespace sig {

inline constexpr int kPropertyBits = 32;

/// A number for each property of each Family.
using PropertyValues = std::array<std::array<float, kPropertyBits>, kFamilies.size()>;

/// How far each property applies, each on a scale of its own.
PropertyValues property_values(const Features& features);

/// A property holds where its value is above its threshold.
Properties properties_above(const PropertyValues& values, const PropertyValues& thresholds);

/// The share of ordinary pictures that a property is calibrated to hold for.
float property_share(Family family, int bit);

}  // namespace sig
