#include "libsig/match/copies/check/mismatches.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace sig::copies {

Mismatch Mismatch::operator+(const Mismatch& other) const {
  return {std::min(left, other.left),     std::min(top, other.top), std::max(right, other.right),
          std::max(bottom, other.bottom), mass + other.mass,        pixels + other.pixels,
          gradients + other.gradients,    excess + other.excess,    deviation + other.deviation};
}

std::vector<Mismatch> join_touching(std::span<const Mismatch> tiles, int reach) {
  const Mismatch all = std::accumulate(tiles.begin(), tiles.end(), Mismatch{});
  const int stride = all.right + 2 * reach;
  std::vector<const Mismatch*> grid(stride * (all.bottom + 2 * reach));
  const auto slot = [&](int x, int y) -> auto& {
    return grid[(y + reach) * stride + x + reach];
  };
  for (const Mismatch& tile : tiles) {
    slot(tile.left, tile.top) = &tile;
  }

  std::vector<Mismatch> joined;
  std::vector<const Mismatch*> open;
  const auto take = [&](int x, int y) {
    if (const Mismatch* tile = std::exchange(slot(x, y), nullptr)) {
      open.push_back(tile);
    }
  };
  for (const Mismatch& seed : tiles) {
    take(seed.left, seed.top);
    if (!open.empty()) {
      joined.emplace_back();
    }
    while (!open.empty()) {
      const Mismatch& tile = *open.back();
      open.pop_back();
      joined.back() = joined.back() + tile;
      for (int y = tile.top - reach; y <= tile.top + reach; ++y) {
        for (int x = tile.left - reach; x <= tile.left + reach; ++x) {
          take(x, y);
        }
      }
    }
  }
  return joined;
}

}  // namespace sig::copies
