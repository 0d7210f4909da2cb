#pragma once

#include <functional>
#include <optional>
#include <string>

#include "daemon/ingest/folder_catalog.hpp"
#include "daemon/watch/stamp.hpp"
#include "daemon/watch/volume.hpp"

namespace akind {

/// A directory as it was just found on disk.
struct Sighting {
  const std::string& path;
  FileStatus status;
  Volume volume;
  bool is_root = false;
  bool is_empty = false;
  /// Whether it may take over the record at another path.
  std::function<bool(const std::string&)> may_take_from;
};

/// The record for a directory, made present at its path. That is its own record if it has one,
/// wherever that was, so that a move or a remount carries all its rows along. A record that it
/// displaces goes offline if it may only be unmounted or covered.
FolderId identify(FolderCatalog& folders, const Sighting& sighting);

/// Whether a record's directory is where the record says, and has nothing called `name`.
bool surely_lacks(const FolderCatalog& folders, FolderId id, std::string_view name);

void set_presence(FolderCatalog& folders, std::optional<FolderId> id, Presence presence);

}  // namespace akind
