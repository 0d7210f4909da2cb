#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "libsig/codes/model.hpp"
#include "libsig/match/hamming/row_set.hpp"

// The coarse stages of a search for look-alikes. Each gives its `count` nearest rows in rising
// order, with all that tie with the last, so that no answer depends on the order of indexing.

namespace sig {

/// A code whose bits weigh from 0 to 3 in a Hamming distance.
template <std::size_t kWords>
struct WeightedCode {
  using Words = std::array<std::uint64_t, kWords>;

  /// The signs of `values`, weighted by their sizes: near zero, a sign is a toss-up.
  explicit WeightedCode(std::span<const float, 64 * kWords> values);

  Words signs{};
  /// The low and the high bit of each weight.
  Words ones{};
  Words twos{};
};

using WeightedHash = WeightedCode<1>;
using WeightedWideCode = WeightedCode<std::tuple_size_v<WideCode>>;

std::vector<Row> shortlist_by_hash(std::span<const std::uint64_t> hashes, const WeightedHash& query,
                                   std::size_t count, const RowSet& among);

std::vector<Row> shortlist_by_wide_code(std::span<const WideCode> codes,
                                        const WeightedWideCode& query, std::size_t count,
                                        std::vector<Row> rows);

}  // namespace sig
