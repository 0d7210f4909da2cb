#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "libsig/match/hamming/row_set.hpp"

namespace sig {

/// The Hamming distance from `query` to each code of a column, times `weight`.
template <typename Code>
struct Term {
  const Code* codes = nullptr;
  Code query = 0;
  std::uint32_t weight = 1;

  std::uint32_t distance(Row row) const { return weight * std::popcount(codes[row] ^ query); }
};

/// One distance to every row of a collection: the sum of some terms.
struct Level {
  std::vector<Term<std::uint32_t>> narrow;
  std::vector<Term<std::uint64_t>> wide;

  std::uint32_t distance(Row row) const {
    std::uint32_t sum = 0;
    for (const auto& term : narrow) {
      sum += term.distance(row);
    }
    for (const auto& term : wide) {
      sum += term.distance(row);
    }
    return sum;
  }

  std::uint32_t max_distance() const {
    std::uint32_t sum = 0;
    for (const auto& term : narrow) {
      sum += term.weight * 32;
    }
    for (const auto& term : wide) {
      sum += term.weight * 64;
    }
    return sum;
  }
};

}  // namespace sig
