#pragma once

#include <functional>
#include <span>

#include "daemon/index/imports.hpp"
#include "daemon/ingest/indexer.hpp"

namespace akind {

/// Adds all of `files` to the log of imports and to the index, or else throws and adds none.
void import_files(Writer& writer, std::vector<ImportedFile> files);

/// Adds what the log of imports has and the index lacks, as after a rebuild. Says whether the log
/// was whole.
bool load_imports(Store& store, Catalog& catalog, const std::function<void()>& on_progress);

}  // namespace akind
