#pragma once

#include <span>
#include <vector>

#include "libsig/match/copies/groups/file_evidence.hpp"
#include "libsig/match/copies/search/find_copies.hpp"
#include "libsig/match/thread_pool.hpp"

namespace sig {

struct CopyGroup {
  /// The picture best kept: the fullest, sharpest and least edited.
  Row best = 0;
  /// Each is a copy of that one, and has its verdict against it. In the cluster's order.
  std::vector<Copy> copies;
};

/// Divides a cluster into groups of two or more, with no picture in two. Of pictures that are
/// equally good, the earlier in `rows` is kept. The pool's progress is called with no counts.
std::vector<CopyGroup> group_cluster(const CopyColumns& columns, std::span<const Row> rows,
                                     const FileEvidence& files, const ThreadPool& pool);

}  // namespace sig
