#include "libsig/codes/appearance.hpp"

#include <algorithm>
#include <cstdint>

#include "libsig/codes/built_in.hpp"
#include "libsig/codes/extractor.hpp"

namespace sig {
namespace {

/// A feature that is rare in photographs must not drown the rest where it does occur.
constexpr std::int16_t kFeatureLimit = 6 * kFeatureUnit;
static_assert(kFeatureCount * kFeatureLimit * 128 <= INT32_MAX);

}  // namespace

const Extractor& Extractor::built_in() {
  return *reinterpret_cast<const Extractor*>(built_in_extractor_bytes().data());
}

Descriptor Extractor::reduce(const FeatureVector& features) const {
  std::array<std::int16_t, kFeatureCount> standard;
  for (std::size_t at = 0; at < kFeatureCount; ++at) {
    const int value = (features[at] - means[at]) * gains[at];
    standard[at] = std::clamp<int>(value, -kFeatureLimit, kFeatureLimit);
  }
  return to_direction(reduction(standard));
}

Appearance Extractor::describe(const Picture& square, Size full_size) const {
  const Features features = measure_features(to_lab(square), full_size, basis);
  return {properties_above(property_values(features), thresholds),
          reduce(feature_vector(features))};
}

Appearance describe(const Picture& square, Size full_size) {
  return Extractor::built_in().describe(square, full_size);
}

std::uint64_t appearance_version() {
  return Extractor::built_in().version;
}

}  // namespace sig
