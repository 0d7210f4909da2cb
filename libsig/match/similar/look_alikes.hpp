#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "libsig/codes/model.hpp"
#include "libsig/match/hamming/row_set.hpp"

namespace sig {

/// One model's codes for every row of a collection.
struct CodeColumns {
  std::span<const std::uint64_t> hashes;
  std::span<const WideCode> wide;
  std::span<const Embedding> embeddings;
};

struct LookAlike {
  Row row = 0;
  /// From 0 to 1, and comparable between queries: its likeness() to the query.
  float score = 0;
};

/// How many rows each coarse stage hands on.
struct Shortlists {
  std::size_t by_hash = 0;
  std::size_t by_wide_code = 0;

  /// Enough that few of the best `count` of `rows` are lost.
  static Shortlists for_count(std::size_t count, std::size_t rows);
};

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
