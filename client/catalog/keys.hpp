#pragma once

#include <span>
#include <vector>

#include "akin/protocol.hpp"

namespace akin::catalog {

/// The keys that differ from the nearest of some probes in a certain number of its loose bits.
struct KeyRing {
  /// Rising.
  std::vector<std::uint64_t> keys;
  /// What a row gains by each of these that it has.
  int evidence = 0;
};

/// From the probes' own keys outwards, as far as one query can afford. An index finds only equal
/// keys, so it is asked for each that is near.
std::vector<KeyRing> rings_around(std::span<const KeyProbe> probes);

}  // namespace akin::catalog
