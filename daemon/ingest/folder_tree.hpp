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
  bool is_borrowed_root = false;
  /// It or a folder above it seems to be away, though the index does not say so yet.
  bool is_hidden = false;

  bool is_searchable() const {
    return scope != Scope::kNone && presence == Presence::kPresent && !is_hidden;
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
  std::optional<FolderId> find(std::string_view path) const;

  /// By FolderId, the searchable folders that a command sees when it names none.
  std::vector<bool> shown() const;

  /// By FolderId, the searchable folders within `named`. A borrowed one must itself be named.
  std::vector<bool> within(std::span<const std::string> named) const;

  /// By FolderId, the folders that a compaction must keep.
  std::vector<bool> worth_keeping() const;

  /// The watched roots, and the folders within them, whose pictures are hidden for being away.
  const std::set<std::string, std::less<>>& offline() const { return offline_; }

 private:
  void find_offline();

  std::span<const FolderId> children(FolderId id) const;

  std::shared_ptr<const Folders> folders_;
  std::vector<Placement> placements_;
  /// Every folder but the top one, grouped by parent; and where each parent's group starts.
  std::vector<FolderId> children_;
  std::vector<std::uint32_t> first_child_;
  std::set<std::string, std::less<>> offline_;
};

}  // namespace akind
