#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "daemon/index/index_file.hpp"

namespace akind {

/// Rewrites `index` with only the live rows of the folders that `keep` marks, by FolderId. Rows
/// from another extractor lose their signatures and become stale, and those from another model
/// get new codes. `on_progress` is called between batches, and may throw to give up.
void compact(IndexFile& index, const std::vector<bool>& keep, std::uint64_t extractor,
             const sig::Model& model, const std::function<void()>& on_progress);

/// Whether so much of the file is dead rows and outdated folder records that it is worth a rewrite.
bool is_wasteful(const Snapshot& snapshot, const std::vector<bool>& keep);

}  // namespace akind
