#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "libsig/codes/model.hpp"
#include "libsig/match/hamming/row_set.hpp"

namespace sig {

/// The hashes of 64 rows, with the first bytes of all side by side, then the second, and so on. A
/// scan of these takes half the time.
using HashBlock = std::array<std::array<std::uint8_t, RowSet::kWordBits>, sizeof(std::uint64_t)>;

/// Leaves out the rows after the last whole block.
std::vector<HashBlock> to_hash_blocks(std::span<const std::uint64_t> hashes);

/// One model's codes for every row of a collection.
struct CodeColumns {
  std::span<const std::uint64_t> hashes;
  std::span<const WideCode> wide;
  std::span<const Embedding> embeddings;
  /// The first of `hashes` again, if any.
  std::span<const HashBlock> hash_blocks{};
};

struct LookAlike {
  Row row = 0;
  /// From 0 to 1, and comparable between queries: its likeness() to the query.
  float score = 0;
};

/// How many rows each coarse stage hands on.
struct Shortlists {
  std::size_t first = 0;
  std::size_t second = 0;

  /// Enough that few of the best `count` of `rows` are lost by the hash and the wide code.
  static Shortlists for_count(std::size_t count, std::size_t rows);
};

/// Examples to avoid count for less than those to follow, or the query would turn to their
/// opposite.
inline constexpr float kUnlikeWeight = 0.5F;

/// The one embedding that stands for a query's examples.
Embedding combine(std::span<const Codes> like, std::span<const Codes> unlike);

/// The rows of `among` that the coarse stages keep, in rising order.
std::vector<Row> look_shortlist(const Model& model, const CodeColumns& columns,
                                const Embedding& query, const RowSet& among, Shortlists shortlists);

/// Spreads the scores of unrelated pictures, whose cosines lie around zero, less than those of
/// related ones, and never makes two cosines equal.
inline float score_of(float cosine) {
  const float agreement = (1 + cosine) / 2;
  return agreement * agreement;
}

/// The `count` rows of `among` most like the pictures in `like` and least like those in `unlike`,
/// best first. Gives fewer only when `among` has fewer. `like` must not be empty.
std::vector<LookAlike> look_alikes(const Model& model, const CodeColumns& columns,
                                   std::span<const Codes> like, std::span<const Codes> unlike,
                                   std::size_t count, const RowSet& among);

/// The same, with shortlists of other lengths.
std::vector<LookAlike> look_alikes(const Model& model, const CodeColumns& columns,
                                   std::span<const Codes> like, std::span<const Codes> unlike,
                                   std::size_t count, const RowSet& among, Shortlists shortlists);

/// The score of two pictures, on the scale of look_alikes().
float likeness(const Embedding& a, const Embedding& b);

}  // namespace sig
