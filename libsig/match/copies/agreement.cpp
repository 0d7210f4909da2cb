#include "libsig/match/copies/agreement.hpp"

#include <algorithm>

namespace sig::copies {
namespace {

// The slope energy a pixel that heavy compression can add.
constexpr float kSlopeNoise = 12;
// A tile differs when this share of its energy is not common to both pictures.
constexpr float kTileMisfit = 0.3F;
constexpr float kMostDiffering = 0.25F;
constexpr float kMostMisfit = 0.08F;
constexpr int kFewestTiles = 8;

}  // namespace

std::optional<Agreement> judge(const Tiles& tiles) {
  int covered = 0;
  int differing = 0;
  int telling = 0;
  float misfit = 0;
  Slopes common;
  for (const Tile& tile : tiles) {
    if (tile.pixels == 0) {
      continue;
    }
    ++covered;
    const float noise = kSlopeNoise * kTileSide * kTileSide;
    const float share = tile.slopes().misfit() / (tile.slopes().energy() + noise);
    if (share > kTileMisfit) {
      ++differing;
    } else if (tile.slopes().energy() > noise) {
      ++telling;
      misfit += share;
      common = common + tile.slopes();
    }
  }
  if (telling < kFewestTiles || differing > kMostDiffering * covered ||
      misfit > kMostMisfit * telling) {
    return std::nullopt;
  }
  return Agreement{1 - (misfit + kTileMisfit * differing) / (telling + differing),
                   Agreement::Marked::kNeither, common.close / common.wide};
}

}  // namespace sig::copies
