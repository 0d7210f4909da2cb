#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "daemon/index/folder_tree.hpp"
#include "daemon/index/pack.hpp"
#include "daemon/index/snapshot.hpp"

namespace akind {

/// Some searchable files, and the pictures that they hold.
struct Selection {
  sig::RowSet files;
  sig::RowSet pictures;
};

/// All that a request reads, as it stood at one moment. Immutable, so any thread may hold one.
class View {
 public:
  /// Nothing is searchable while the file `is_lost`.
  View(std::shared_ptr<const Snapshot> snapshot, std::shared_ptr<const Roots> roots,
       std::shared_ptr<const FolderTree> tree, OpenedPack pack, bool is_lost);

  const Snapshot& snapshot() const { return *snapshot_; }
  const std::shared_ptr<const Roots>& roots() const { return roots_; }
  const std::shared_ptr<const FolderTree>& tree() const { return tree_; }
  /// Null unless meaning is on, and works.
  std::shared_ptr<const Pack> pack() const { return pack_.value_or(nullptr); }
  /// Why meaning does not work though it is on; else empty.
  std::string pack_problem() const { return pack_ ? "" : pack_.error(); }

  /// The searchable files within `folders`, which are canonical. If there are none, those that a
  /// command sees when it names no folder.
  sig::RowSet files(std::span<const std::string> folders = {}) const;
  std::shared_ptr<const Selection> select(std::span<const std::string> folders = {}) const;

  /// The files that would be searchable, were their watched folders not offline.
  sig::RowSet offline_files(std::span<const std::string> folders = {}) const;

  /// Those of `files` that are directly in a folder that `chosen` marks, by FolderId.
  sig::RowSet in_folders(sig::RowSet files, const std::vector<bool>& chosen) const;

  /// The files that could not be read, in folders that are searched.
  std::vector<FileRow> skipped() const;

  /// The searchable files that are damaged.
  std::vector<FileRow> damaged() const;

  /// The live imported file at `path`, if it is searchable.
  std::optional<FileRow> find_imported(std::string_view path) const;
  /// The newest offline file at `path`.
  std::optional<FileRow> find_offline(std::string_view path) const;

 private:
  std::optional<FileRow> find_in(FolderId folder, std::string_view name) const;

  std::shared_ptr<const Snapshot> snapshot_;
  std::shared_ptr<const Roots> roots_;
  std::shared_ptr<const FolderTree> tree_;
  OpenedPack pack_;
  bool is_lost_;
  /// Made for the first request that needs it, since most views of a busy index never meet one.
  mutable std::once_flag shown_made_;
  mutable std::shared_ptr<const Selection> shown_;
};

}  // namespace akind
