#pragma once

#include <functional>
#include <vector>

#include "daemon/index/damaged_rows.hpp"
#include "daemon/index/index_file.hpp"
#include "daemon/index/log.hpp"

namespace akind {

/// Rewrites `index` with only the live files of the folders that `keep` marks, by FolderId, and
/// their pictures; and `imports` to match. What `schema` derives otherwise is derived again.
/// It leaves out `damage`, and throws DamagedIndex at any other. `on_progress` is called between
/// batches, and may throw to give up.
void compact(IndexFile& index, Log& imports, const std::vector<bool>& keep, const Schema& schema,
             const DamagedRows& damage, const std::function<void()>& on_progress);

/// Whether so much of the file is dead rows, dropped columns and outdated records of the journal
/// that it is worth a rewrite.
bool is_wasteful(const Snapshot& snapshot, const std::vector<bool>& keep);

}  // namespace akind
