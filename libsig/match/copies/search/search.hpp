#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "libsig/match/copies/search/find_copies.hpp"
#include "libsig/match/copies/search/placement.hpp"

namespace sig::copies {

struct Search {
  const CopyColumns& columns;
  const CopyQuery& example;
  /// Asked just before a row is placed and checked.
  std::function<bool(Row)> is_wanted;
  /// Given each copy, the likeliest first. Returns whether to go on.
  std::function<bool(Copy)> found;
  /// If not empty, what are called rows here are positions in this list.
  std::span<const Row> rows{};
  /// Whether `found` is given near misses too.
  bool wants_near_misses = false;

  const CopySketch& sketch(Row row) const {
    return columns.sketches[rows.empty() ? row : rows[row]];
  }
  const CopyThumbnail& thumbnail(Row row) const {
    return columns.thumbnails[rows.empty() ? row : rows[row]];
  }
};

/// Follows up the hits of a key scan, until too many in a row have failed. What it finds does not
/// depend on the order of the rows.
void follow_up(std::vector<KeyHit> hits, const Search& search);

}  // namespace sig::copies
