#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "libsig/match/copies/find_copies.hpp"
#include "libsig/match/copies/placement.hpp"

namespace sig::copies {

/// How many rows may fail at each stage before a search gives up on the less likely ones. Rows
/// that turn out to be copies cost none of it, so it does not limit how many are found.
struct Patience {
  int weighed = 0;
  int placed = 0;
  int checked = 0;
};

/// For a query, where the later stages should add little to the scan at any size.
inline constexpr Patience kQueryPatience{400, 40, 12};
/// For grouping, where it should run out only among thousands of pages from one template.
inline constexpr Patience kGroupPatience{4000, 400, 24};

struct Search {
  const CopyColumns& columns;
  const Sought& example;
  Patience patience;
  /// Asked just before a row is looked at closely.
  std::function<bool(Row)> is_wanted;
  /// Given each copy, the likeliest first. Returns whether to go on.
  std::function<bool(Copy)> found;
  /// If not empty, what are called rows here are positions in this list.
  std::span<const Row> rows{};

  const CopySketch& sketch(Row row) const {
    return columns.sketches[rows.empty() ? row : rows[row]];
  }
  const CopyPrint& print(Row row) const { return columns.prints[rows.empty() ? row : rows[row]]; }
};

/// Follows up the hits of a key scan. What it finds does not depend on the order of the rows.
void follow_up(std::vector<KeyHit> hits, const Search& search);

}  // namespace sig::copies
