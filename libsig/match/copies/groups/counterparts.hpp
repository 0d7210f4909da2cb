#pragma once

#include <span>
#include <vector>

#include "libsig/match/copies/groups/file_evidence.hpp"
#include "libsig/match/copies/search/find_copies.hpp"
#include "libsig/match/thread_pool.hpp"

namespace sig {

/// For each of `offered`, a few rows of `kept` of which it is a copy, the closest first, and its
/// verdict against each.
/// No row may be in both.
std::vector<std::vector<Copy>> find_counterparts(const CopyColumns& columns,
                                                 std::span<const Row> offered,
                                                 std::span<const Row> kept,
                                                 const FileEvidence& files, const ThreadPool& pool);

}  // namespace sig
