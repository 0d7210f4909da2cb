#pragma once

#include <functional>

#include "daemon/index/imports.hpp"
#include "daemon/ingest/indexer.hpp"

namespace akind {

/// Adds all of `files` to the log of imports and to the index, or else throws and adds none. It
/// passes over those that are excluded below a watched folder, and gives the number of the others.
std::size_t import_files(Writer& writer, std::vector<ImportedFile> files);

/// Has the imported files erased that a new exclusion or a new watched folder has made such.
void remove_excluded_imports(const Store& store, Catalog& catalog);

/// Removes what was imported at or below each of `paths`, and gives the number of files. Refuses,
/// and removes none, if there is nothing at one of them. They are erased as deleted files are, or
/// at once from a small index.
std::size_t forget_imports(Writer& writer, std::vector<std::string> paths);

/// Removes the files of `folder` and of all below it, and gives their number.
std::size_t remove_below(Catalog& catalog, FolderId folder);

/// Adds what the log of imports has and the index lacks, as after a rebuild. Says whether the log
/// was whole.
bool load_imports(Store& store, Catalog& catalog, const std::function<void()>& on_progress);

}  // namespace akind
