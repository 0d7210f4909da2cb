#include "client/catalog/keys.hpp"

#include <algorithm>
#include <bit>

namespace akin::catalog {
namespace {

// A ring of one more would have twice the keys of all the others, and its hits are mostly chance.
constexpr int kMostFlips = 4;

// As in the daemon's own scan, this many flips would be no evidence at all.
constexpr int kFlipsByChance = 8;

// Enough for all the rings of one example. Those of many examples are cut short.
constexpr std::size_t kMostKeys = 100'000;

/// Flips `flips` of the `loose` bits in every way. False if there are too many.
bool add_flipped(std::uint64_t key, std::uint64_t loose, int flips,
                 std::vector<std::uint64_t>& keys) {
  if (flips == 0) {
    keys.push_back(key);
    return keys.size() <= kMostKeys;
  }
  while (loose != 0) {
    const std::uint64_t bit = std::uint64_t{1} << std::countr_zero(loose);
    loose ^= bit;
    if (!add_flipped(key ^ bit, loose, flips - 1, keys)) {
      return false;
    }
  }
  return true;
}

}  // namespace

std::vector<KeyRing> rings_around(std::span<const KeyProbe> probes) {
  std::vector<KeyRing> rings;
  for (int flips = 0; flips <= kMostFlips && !probes.empty(); ++flips) {
    std::vector<std::uint64_t> keys;
    if (!std::ranges::all_of(probes, [&](const KeyProbe& probe) {
          return add_flipped(probe.key, probe.loose, flips, keys);
        })) {
      break;
    }
    std::ranges::sort(keys);
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    for (const KeyRing& inner : rings) {
      std::erase_if(keys, [&](auto key) { return std::ranges::binary_search(inner.keys, key); });
    }
    rings.push_back({std::move(keys), kFlipsByChance - flips});
  }
  return rings;
}

}  // namespace akin::catalog
