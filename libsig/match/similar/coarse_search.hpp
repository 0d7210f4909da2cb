#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "libsig/codes/model.hpp"
#include "libsig/match/prefetch.hpp"
#include "libsig/match/similar/look_alikes.hpp"

// The coarse stages of a search by look or by meaning. Each gives its `count` nearest rows in
// rising order, with all that tie with the last, so that no answer depends on the order of
// indexing.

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

/// Reads every row of `among`, from a column for each word of the code. For 1 and 4 words.
/// A code of one word is read from `blocks`, as far as those go.
template <std::size_t kWords>
std::vector<Row> shortlist_of_all(const std::array<std::span<const std::uint64_t>, kWords>& columns,
                                  const WeightedCode<kWords>& query, std::size_t count,
                                  const RowSet& among, std::span<const HashBlock> blocks = {});

/// Reads only `rows`, from one column of whole codes. For 4 and 12 words.
template <std::size_t kWords>
std::vector<Row> shortlist_of_rows(std::span<const std::array<std::uint64_t, kWords>> codes,
                                   const WeightedCode<kWords>& query, std::size_t count,
                                   std::vector<Row> rows);

/// Asks for the value of a row some way ahead. Rows lie far apart, so each is a cache miss.
template <typename Value>
void fetch_ahead(std::span<const Value> column, std::span<const Row> rows, std::size_t at) {
  // Enough to hide the latency of busy main memory, and few enough to stay in the first cache.
  constexpr std::size_t kLinesAhead = 192;
  constexpr std::size_t kAhead = kLinesAhead / ((sizeof(Value) + kCacheLine - 1) / kCacheLine);
  if (at + kAhead < rows.size()) {
    prefetch(column[rows[at + kAhead]]);
  }
}

}  // namespace sig
