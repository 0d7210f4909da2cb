#pragma once

#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "daemon/index/folder.hpp"
#include "daemon/watch/roots.hpp"

namespace akind {

/// Why the index holds a folder's rows.
enum class Scope : std::uint8_t { kNone, kWatched, kBorrowed, kImported };

struct Placement {
  Scope scope = Scope::kNone;
  /// The worst of its own presence and that of the folders above it.
  Presence presence = Presence::kPresent;
  bool is_root = false;
  /// It or a folder above it seems to be away, though the index does not say so yet. Or it is
  /// imported, and a watched folder speaks for its path.
  bool is_hidden = false;
  /// For an imported folder, the one that is present here at its path.
  std::optional<FolderId> local;

  bool is_searchable() const {
    return scope != Scope::kNone && presence == Presence::kPresent && !is_hidden;
  }
  /// Whether it is watched, and away for now.
  bool is_offline() const {
    return scope == Scope::kWatched && presence != Presence::kGone && !is_searchable();
  }
};

/// The folders of a snapshot, as the roots and the exclusions sort them. Immutable.
class FolderTree {
 public:
  FolderTree(std::shared_ptr<const Folders> folders, const Roots& roots,
             const Exclusions& exclusions, const std::set<std::string, std::less<>>& hidden = {});

  const std::shared_ptr<const Folders>& folders() const { return folders_; }
  const Placement& operator[](FolderId id) const { return placements_[id]; }

  /// The folder that is present at `path`.
  std::optional<FolderId> find(std::string_view path, FolderId top = kTopFolder) const;

  /// By FolderId, the searchable folders within `named`. A borrowed one must itself be named.
  std::vector<bool> within(std::span<const std::string> named) const;

  /// The same, or if none is named, the searchable ones that are not borrowed.
  std::vector<bool> select(std::span<const std::string> named) const;

  /// By FolderId, the offline folders with files that are within `named`, or all if none is named.
  std::vector<bool> select_offline(std::span<const std::string> named) const;

  /// The label that the drive of a folder had when it was last there. Empty if it had none.
  const std::string& label_of(FolderId id) const;
  /// For an offline folder, that label, or else the path of the topmost folder that is away.
  std::string drive_of(FolderId id) const;

  /// By FolderId, the folders that a compaction must keep.
  std::vector<bool> worth_keeping() const;

  /// The watched roots, and the folders within them, whose pictures are hidden for being away.
  const std::set<std::string, std::less<>>& offline() const { return offline_; }

 private:
  void place_local(const Roots& roots, const Exclusions& exclusions,
                   const std::set<std::string, std::less<>>& hidden);
  void find_offline();
  void place_imports(const Roots& roots, const Exclusions& exclusions);
  /// Whether a searchable folder at or below `id` may have files.
  bool holds_files(FolderId id) const;

  std::span<const FolderId> children(FolderId id) const;
  std::optional<FolderId> child(FolderId parent, std::string_view name) const;

  std::shared_ptr<const Folders> folders_;
  std::vector<Placement> placements_;
  /// Every folder but the top ones, by parent and then by name; and where each parent's start.
  std::vector<FolderId> children_;
  std::vector<std::uint32_t> first_child_;
  std::set<std::string, std::less<>> offline_;
};

}  // namespace akind
