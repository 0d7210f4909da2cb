#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "libsig/match/copies/check/verdict.hpp"
#include "libsig/match/copies/signature/copy_signature.hpp"
#include "libsig/match/hamming/row_set.hpp"

namespace sig {

namespace copies {
class KeyTable;
}

/// Below this many rows each, starting a thread for a search costs too much of what it saves.
inline constexpr std::size_t kRowsWorthAThread = 125'000;

/// The copy signatures of every row of a collection.
struct CopyColumns {
  std::array<std::span<const std::uint64_t>, kCopyKeyWords> keys;
  std::span<const CopySketch> sketches;
  std::span<const CopyThumbnail> thumbnails;
  /// If there is one, only the rows after its own have their keys scanned.
  const copies::KeyTable* key_table = nullptr;

  CopySignature at(Row row) const;
};

/// Whether `other` is the same picture as `example`, re-saved or edited, as far as their thumbnails
/// tell. confirmation.hpp settles the doubts that this and find_copies() leave.
std::optional<CopyVerdict> check_copy(const CopySignature& example, const CopySignature& other);

/// Rules a row out by what its signature cannot tell. It is asked only about likely copies.
using IsWanted = std::function<bool(Row)>;

inline bool any_row(Row /*row*/) {
  return true;
}

/// Up to `count` copies of `example` in `among`, closest first.
std::vector<Copy> find_copies(const CopyColumns& columns, const CopySignature& example,
                              std::size_t count, const RowSet& among,
                              const IsWanted& is_wanted = any_row);

}  // namespace sig
