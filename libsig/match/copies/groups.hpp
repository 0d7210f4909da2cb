#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "libsig/match/copies/find_copies.hpp"

namespace sig {

struct CopyGroup {
  /// The picture best kept: the fullest, sharpest and least edited.
  Row best = 0;
  /// Each is a copy of that one, and has its verdict against it. In the family's order.
  std::vector<Copy> copies;
};

/// Divides a family into groups of two or more, with no picture in two. Of pictures that are
/// equally good, the earlier in `rows` is kept. `favour` adds to a row's merit for what its pixels
/// do not show. `on_copy` is called for each copy found, and may throw to stop the work.
std::vector<CopyGroup> group_family(const CopyColumns& columns, std::span<const Row> rows,
                                    const std::function<float(Row)>& favour,
                                    const std::function<void()>& on_copy);

}  // namespace sig
