#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "libsig/match/hamming/row_set.hpp"

namespace sig {

struct Neighbor {
  std::uint32_t distance = 0;
  Row row = 0;

  auto operator<=>(const Neighbor&) const = default;
};

/// The `count` rows of `among` whose codes are nearest to `query`, exactly: by rising Hamming
/// distance, and equal distances by rising row.
std::vector<Neighbor> nearest(std::span<const std::uint64_t> codes, std::uint64_t query,
                              std::size_t count, const RowSet& among);

}  // namespace sig
