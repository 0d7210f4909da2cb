#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "libsig/match/hamming/level.hpp"
#include "libsig/match/hamming/row_set.hpp"

namespace sig {

struct Neighbor {
  std::uint32_t distance = 0;
  Row row = 0;

  bool operator==(const Neighbor&) const = default;
};

/// What becomes of the rows that are exactly as far as the last one wanted.
enum class Ties : std::uint8_t {
  kFirstRows,
  /// All are given, so that the result does not depend on the order of the rows.
  kAll,
};

/// The `count` rows of `among` that are nearest by `level`, exactly: by rising distance, and equal
/// distances by rising row. A scan of many millions of rows uses every core.
std::vector<Neighbor> nearest(const Level& level, std::size_t count, const RowSet& among,
                              Ties ties);

/// The same, by the Hamming distance from `query` alone.
std::vector<Neighbor> nearest(std::span<const std::uint64_t> codes, std::uint64_t query,
                              std::size_t count, const RowSet& among, Ties ties = Ties::kFirstRows);

}  // namespace sig
