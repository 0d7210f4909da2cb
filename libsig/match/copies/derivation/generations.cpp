#include "libsig/match/copies/derivation/generations.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "libsig/decode/jpeg/standard_steps.hpp"

namespace sig::derivation {
namespace {

// Outside these, a quality is not in use, or its steps hide in the rounding of pixels.
constexpr int kLowestQuality = 5;
constexpr int kHighestQuality = 96;
// Chance cannot set so many coefficients right.
constexpr int kLeastMended = 32;

/// A coefficient that the copy has kept. Only those are evidence: anything can drop one.
struct Kept {
  int place = 0;
  float predicted = 0;
  float found = 0;
};

float rounded(float value, float step) {
  return step == 0 ? value : step * std::nearbyint(value / step);
}

/// How many of `kept` are not what the steps `earlier` and then `own` make. Stops at `most`.
int misses(std::span<const Kept> kept, const std::array<int, kCoefficients>& earlier,
           const Coefficients& own, int most) {
  int count = 0;
  for (const auto& [place, predicted, found] : kept) {
    const float between = rounded(predicted, static_cast<float>(std::min(earlier[place], 255)));
    // The pixels were rounded in between, so a tie may have gone either way.
    count += static_cast<int>(std::abs(found - between) > own[place] / 2 + kPixelRounding);
    if (count >= most) {
      break;
    }
  }
  return count;
}

}  // namespace

int earlier_quality(std::span<const BlockPair> sample, const Coefficients& own) {
  std::vector<Kept> kept;
  for (const auto& [predicted, found] : sample) {
    for (int at = 1; at < kCoefficients; ++at) {
      if (is_kept(found[at], own[at])) {
        kept.push_back({at, predicted[at], found[at]});
      }
    }
  }

  const int direct = misses(kept, {}, own, INT32_MAX);
  int fewest = std::min(direct / 2, direct - kLeastMended);
  int best = 0;
  for (int quality = kHighestQuality; quality >= kLowestQuality && fewest > 0; --quality) {
    if (const int count = misses(kept, standard_steps(quality, false), own, fewest);
        count < fewest) {
      fewest = count;
      best = quality;
    }
  }
  return best;
}

}  // namespace sig::derivation
