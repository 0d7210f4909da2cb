#include "libsig/features/edge_histogram.hpp"

#include <algorithm>
#include <numeric>

namespace sig {
namespace {

constexpr int kEdgeTypes = std::tuple_size_v<EdgeShares>;
constexpr int kSubImages = 4;

// Responses are scaled by 29, because 41 / 29 is the square root of 2 to 3 parts in 10,000 and the
// largest response still fits 16 bits.
constexpr std::int16_t kUnit = 29;
constexpr std::int16_t kRootTwo = 41;

/// The standard's weakest edge, for samples from 0 to 255.
constexpr std::int16_t kEdgeThreshold = 11 * kUnit;

constexpr std::array<std::array<int, 4>, 13> kSemiGlobalGroups{{
    {0, 4, 8, 12},
    {1, 5, 9, 13},
    {2, 6, 10, 14},
    {3, 7, 11, 15},
    {0, 1, 2, 3},
    {4, 5, 6, 7},
    {8, 9, 10, 11},
    {12, 13, 14, 15},
    {0, 1, 4, 5},
    {2, 3, 6, 7},
    {8, 9, 12, 13},
    {10, 11, 14, 15},
    {5, 6, 9, 10},
}};

/// The type of each block's strongest edge, the first of equals; kEdgeTypes where it has none.
ShortPlane edge_types(const ShortPlane& lightness) {
  const int side = lightness.width() / 2;
  ShortPlane types(side, side);
  for (int y = 0; y < side; ++y) {
    const std::int16_t* upper = lightness[2 * y];
    const std::int16_t* lower = lightness[2 * y + 1];
    std::int16_t* out = types[y];
    for (int x = 0; x < side; ++x) {
      std::int16_t strongest = kEdgeThreshold - 1;
      std::int16_t winner = kEdgeTypes;
      const auto enter = [&](std::int16_t type, std::int16_t response) {
        const std::int16_t opposite = -response;
        const std::int16_t strength = response > opposite ? response : opposite;
        winner = strength > strongest ? type : winner;
        strongest = strength > strongest ? strength : strongest;
      };
      const std::int16_t top_left = upper[2 * x];
      const std::int16_t top_right = upper[2 * x + 1];
      const std::int16_t bottom_left = lower[2 * x];
      const std::int16_t bottom_right = lower[2 * x + 1];
      enter(0, kUnit * (top_left - top_right + bottom_left - bottom_right));
      enter(1, kUnit * (top_left + top_right - bottom_left - bottom_right));
      enter(2, kRootTwo * (top_left - bottom_right));
      enter(3, kRootTwo * (top_right - bottom_left));
      enter(4, 2 * kUnit * (top_left - top_right - bottom_left + bottom_right));
      out[x] = winner;
    }
  }
  return types;
}

void add_share(EdgeShares& sum, const EdgeShares& part, float weight) {
  for (int type = 0; type < kEdgeTypes; ++type) {
    sum[type] += weight * part[type];
  }
}

}  // namespace

EdgeHistogram edge_histogram(const ShortPlane& lightness) {
  const ShortPlane types = edge_types(lightness);
  const int side = types.width();
  const int blocks = side / kSubImages;
  EdgeHistogram histogram;

  std::vector<std::int16_t> columns(side);
  for (int band = 0; band < kSubImages; ++band) {
    for (std::int16_t type = 0; type < kEdgeTypes; ++type) {
      std::ranges::fill(columns, 0);
      for (int y = band * blocks; y < (band + 1) * blocks; ++y) {
        const std::int16_t* row = types[y];
        for (int x = 0; x < side; ++x) {
          columns[x] += row[x] == type ? 1 : 0;
        }
      }
      for (int part = 0; part < kSubImages; ++part) {
        const auto first = columns.begin() + part * blocks;
        const float count = std::accumulate(first, first + blocks, 0);
        histogram.local[band * kSubImages + part][type] = count / (blocks * blocks);
      }
    }
  }

  for (const EdgeShares& shares : histogram.local) {
    add_share(histogram.global, shares, 1.0F / histogram.local.size());
  }
  for (std::size_t group = 0; group < kSemiGlobalGroups.size(); ++group) {
    for (const int member : kSemiGlobalGroups[group]) {
      add_share(histogram.semi_global[group], histogram.local[member], 0.25F);
    }
  }
  return histogram;
}

}  // namespace sig
