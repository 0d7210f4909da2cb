#include "libsig/features/cooccurrence.hpp"

#include <algorithm>
#include <cstdlib>

namespace sig {
namespace {

constexpr int kGreyPairs = kGreyLevels * kGreyLevels;

/// Indexed by first level * kGreyLevels + second level.
using PairCounts = std::array<std::uint16_t, kGreyPairs>;

template <typename Weight>
constexpr std::array<std::int16_t, kGreyPairs> pair_weights(Weight weight) {
  std::array<std::int16_t, kGreyPairs> weights{};
  for (int pair = 0; pair < kGreyPairs; ++pair) {
    const int first = pair / kGreyLevels;
    const int second = pair % kGreyLevels;
    weights[pair] = weight(first, first > second ? first - second : second - first);
  }
  return weights;
}

constexpr int kClosenessUnit = 1 << 14;
constexpr auto kLevel = pair_weights([](int level, int) { return level; });
constexpr auto kLevelSquared = pair_weights([](int level, int) { return level * level; });
constexpr auto kGapSquared = pair_weights([](int, int gap) { return gap * gap; });
constexpr auto kCloseness = pair_weights([](int, int gap) { return kClosenessUnit / (1 + gap); });

Cooccurrence matrix_properties(const PairCounts& counts, int pairs) {
  std::array<std::int16_t, kGreyPairs> both_orders;
  for (int first = 0; first < kGreyLevels; ++first) {
    for (int second = 0; second < kGreyLevels; ++second) {
      both_orders[first * kGreyLevels + second] =
          counts[first * kGreyLevels + second] + counts[second * kGreyLevels + first];
    }
  }

  const double total = 2.0 * pairs;
  const auto expected = [&](const std::array<std::int16_t, kGreyPairs>& weights) {
    std::int32_t sum = 0;
    for (int pair = 0; pair < kGreyPairs; ++pair) {
      sum += both_orders[pair] * weights[pair];
    }
    return sum / total;
  };
  const double contrast = expected(kGapSquared);
  const double mean = expected(kLevel);
  const double variance = expected(kLevelSquared) - mean * mean;

  // The matrix is symmetric, so contrast = 2 * (variance - covariance).
  return {.contrast = static_cast<float>(contrast),
          .correlation = static_cast<float>(contrast > 0 ? 1 - contrast / (2 * variance) : 1),
          .energy = static_cast<float>(expected(both_orders) / total),
          .homogeneity = static_cast<float>(expected(kCloseness) / kClosenessUnit)};
}

BlockCooccurrence block_cooccurrence(const ShortPlane& levels, int left, int top, int side) {
  std::array<PairCounts, 4> counts{};
  for (int y = top; y < top + side; ++y) {
    const std::int16_t* here = levels[y] + left;
    if (y == top) {
      for (int x = 1; x < side; ++x) {
        ++counts[0][here[x - 1] * kGreyLevels + here[x]];
      }
      continue;
    }
    const std::int16_t* above = levels[y - 1] + left;
    int west = here[0] * kGreyLevels;
    int north_west = above[0];
    ++counts[2][west + north_west];
    for (int x = 1; x < side; ++x) {
      const int level = here[x];
      const int north = above[x];
      ++counts[0][west + level];
      ++counts[1][west + north];
      west = level * kGreyLevels;
      ++counts[2][west + north];
      ++counts[3][west + north_west];
      north_west = north;
    }
  }

  const int straight = side * (side - 1);
  const int slanted = (side - 1) * (side - 1);
  return {matrix_properties(counts[0], straight), matrix_properties(counts[1], slanted),
          matrix_properties(counts[2], straight), matrix_properties(counts[3], slanted)};
}

}  // namespace

Cooccurrences cooccurrences(const ShortPlane& lightness) {
  ShortPlane levels(lightness.width(), lightness.width());
  std::ranges::transform(lightness.samples(), levels.samples().begin(), [](std::int16_t sample) {
    return std::clamp<std::int16_t>(sample, 0, 255) / (256 / kGreyLevels);
  });

  const int side = lightness.width() / kCooccurrenceGrid;
  Cooccurrences blocks;
  for (int block = 0; block < std::ssize(blocks); ++block) {
    blocks[block] = block_cooccurrence(levels, block % kCooccurrenceGrid * side,
                                       block / kCooccurrenceGrid * side, side);
  }
  return blocks;
}

}  // namespace sig
