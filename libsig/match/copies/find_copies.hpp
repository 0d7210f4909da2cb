#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "libsig/match/copies/copy_signature.hpp"
#include "libsig/match/hamming/row_set.hpp"

namespace sig {

/// The copy signatures of every row of a collection.
struct CopyColumns {
  std::array<std::span<const std::uint64_t>, kCopyKeyWords> keys;
  std::span<const CopySketch> sketches;
  std::span<const CopyPrint> prints;

  CopySignature at(Row row) const;
};

struct CopyVerdict {
  /// From 0 to 1: how well the shared part agrees.
  float score = 0;
  /// How the copy differs from the example, a word each: "smaller", "mirrored", "cropped".
  std::vector<std::string> differences;
  /// Above zero if the copy is better to keep than the example: fuller, sharper, less edited.
  float merit = 0;
};

struct Copy {
  Row row = 0;
  CopyVerdict verdict;
};

/// Whether `other` is the same picture as `example`, re-saved or edited.
std::optional<CopyVerdict> check_copy(const CopySignature& example, const CopySignature& other);

/// Up to `count` copies of `example` in `among`, closest first.
std::vector<Copy> find_copies(const CopyColumns& columns, const CopySignature& example,
                              std::size_t count, const RowSet& among);

}  // namespace sig
