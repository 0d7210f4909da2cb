#pragma once

#include <span>
#include <vector>

#include "libsig/match/copies/groups/clusters.hpp"
#include "libsig/match/copies/groups/file_evidence.hpp"
#include "libsig/match/copies/search/find_copies.hpp"
#include "libsig/match/thread_pool.hpp"

namespace sig {

struct CopyGroup {
  /// The picture that leads it.
  Row best = 0;
  /// Each is a copy of that one, and has its verdict against it. In the cluster's order.
  std::vector<Copy> copies;
};

/// The member that should lead a group, whose rows are places in the cluster.
using ChooseLeader = std::function<Row(const CopyGroup&)>;

/// Splits a cluster into the parts that sure copies connect, and gives each picture the first place
/// in its part. The pool's progress is called with no counts.
std::vector<std::uint32_t> split_cluster(const CopyColumns& columns, std::span<const Row> rows,
                                         const FileEvidence& files, const ThreadPool& pool);

/// Divides a cluster into groups of two or more, with no picture in two. The pool's progress is
/// called with no counts.
std::vector<CopyGroup> group_cluster(const CopyColumns& columns, std::span<const Row> rows,
                                     const FileEvidence& files, const ChooseLeader& choose_leader,
                                     const ThreadPool& pool);

}  // namespace sig
