#pragma once

#include <span>
#include <vector>

#include "libsig/match/copies/groups/file_evidence.hpp"
#include "libsig/match/copies/search/find_copies.hpp"
#include "libsig/match/crew.hpp"

namespace sig {

struct CopyGroup {
  /// The picture best kept: the fullest, sharpest and least edited.
  Row best = 0;
  /// Each is a copy of that one, and has its verdict against it. In the family's order.
  std::vector<Copy> copies;
};

/// Divides a family into groups of two or more, with no picture in two. Of pictures that are
/// equally good, the earlier in `rows` is kept. The crew's progress is called with no counts.
std::vector<CopyGroup> group_family(const CopyColumns& columns, std::span<const Row> rows,
                                    const FileEvidence& files, const Crew& crew);

}  // namespace sig
