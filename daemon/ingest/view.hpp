#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "daemon/index/snapshot.hpp"
#include "daemon/ingest/folder_tree.hpp"

namespace akind {

/// All that a request reads, as it stood at one moment. Immutable, so any thread may hold one.
struct View {
  /// The searchable rows within `folders`, which are canonical; `shown` if there are none.
  sig::RowSet within(std::span<const std::string> folders) const;

  /// Those of `rows` that are directly in a folder that `chosen` marks, by FolderId.
  sig::RowSet in_folders(sig::RowSet rows, const std::vector<bool>& chosen) const;

  std::shared_ptr<const Snapshot> snapshot;
  std::shared_ptr<const sig::Model> model;
  std::shared_ptr<const Roots> roots;
  std::shared_ptr<const FolderTree> tree;
  /// False while the rows come from another extractor or model, or from a damaged file. None is
  /// searchable then.
  bool is_usable = false;
  /// The searchable rows that a command sees when it names no folder.
  sig::RowSet shown;
};

}  // namespace akind
