#pragma once

#include <functional>
#include <span>

#include "daemon/index/imports.hpp"
#include "daemon/ingest/indexer.hpp"

namespace akind {

/// Adds all of `files` to the log of imports and to the index, or else throws and adds none.
void import_files(Writer& writer, std::vector<ImportedFile> files);

/// Removes what was imported at or below each of `paths`, and gives the number of files. Refuses,
/// and removes none, if there is nothing at one of them. They are erased as deleted files are, or
/// at once from a small index.
std::size_t forget_imports(Writer& writer, std::span<const std::string> paths);

/// Removes the files of `folder` and of all below it, and gives their number.
std::size_t remove_below(Catalog& catalog, FolderId folder);

/// Adds what the log of imports has and the index lacks, as after a rebuild. Says whether the log
/// was whole.
bool load_imports(Store& store, Catalog& catalog, const std::function<void()>& on_progress);

}  // namespace akind
