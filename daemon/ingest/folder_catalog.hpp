#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "daemon/index/batch.hpp"
#include "daemon/index/folder.hpp"

namespace akind {

/// The folders of the index as the next commit will leave them, to be looked up and changed.
class FolderCatalog {
 public:
  using Children = std::multimap<std::string, FolderId, std::less<>>;

  explicit FolderCatalog(const Folders& folders);

  const Folder& operator[](FolderId id) const { return folders_[id]; }
  std::size_t size() const { return folders_.size(); }
  std::string path(FolderId id) const { return path_of(folders_, id); }

  /// Those that are present or offline, by name.
  const Children& children(FolderId id) const { return children_[id]; }

  /// These find folders that are present.
  std::optional<FolderId> child(FolderId parent, std::string_view name) const;
  std::optional<FolderId> find(std::string_view path, FolderId top = kTopFolder) const;

  /// Whatever their presence.
  std::vector<FolderId> with_identity(std::uint64_t identity) const;

  /// Whether `id` is `above` or lies below it.
  bool is_within(FolderId id, FolderId above) const;
  /// Whether `id` and every folder above it are present.
  bool is_reachable(FolderId id) const;
  /// Whether `flag` is set for `id` or a folder below it.
  bool leads_to(FolderId id, std::uint8_t FolderFacts::*flag) const;

  FolderId add(FolderId parent, std::string_view name);
  /// Finds `path`, adding the folders that it lacks.
  FolderId make(std::string_view path, FolderId top = kTopFolder);

  /// Calls `edit` on a copy of the folder, and records the result if it differs.
  template <typename Edit>
  void change(FolderId id, Edit edit) {
    Folder folder = folders_[id];
    edit(folder);
    replace(id, std::move(folder));
  }

  bool has_changes() const { return !changed_.empty(); }
  void move_changes_to(Batch& batch);

 private:
  void replace(FolderId id, Folder folder);
  void link(FolderId id);
  void unlink(FolderId id);

  Folders folders_;
  std::vector<Children> children_;
  std::unordered_multimap<std::uint64_t, FolderId> by_identity_;
  std::set<FolderId> changed_;
};

}  // namespace akind
