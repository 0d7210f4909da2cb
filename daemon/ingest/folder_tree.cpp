#include "daemon/ingest/folder_tree.hpp"

#include <algorithm>
#include <numeric>

#include "daemon/paths.hpp"

namespace akind {
namespace {

/// `reach` is the kind of root whose crawl gets to the folder.
Scope scope_of(const Folder& folder, Scope reach, Presence presence) {
  if (reach != Scope::kWatched && folder.is_imported != 0) {
    return Scope::kImported;
  }
  return reach == Scope::kBorrowed && presence == Presence::kOffline ? Scope::kNone : reach;
}

}  // namespace

FolderTree::FolderTree(std::shared_ptr<const Folders> folders, const Roots& roots,
                       const Exclusions& exclusions,
                       const std::set<std::string, std::less<>>& hidden)
    : folders_(std::move(folders)),
      placements_(folders_->size()),
      children_(folders_->size() - 1),
      first_child_(folders_->size() + 1) {
  const Folders& all = *folders_;
  for (FolderId id = 1; id < all.size(); ++id) {
    ++first_child_[all[id].parent];
  }
  std::partial_sum(first_child_.begin(), first_child_.end(), first_child_.begin());
  for (FolderId id = 1; id < all.size(); ++id) {
    children_[--first_child_[all[id].parent]] = id;
  }

  struct Visit {
    FolderId id;
    Scope reach;
    std::size_t parent_length;
  };
  std::string path = "/";
  for (std::vector<Visit> stack{{kTopFolder, Scope::kNone, 1}}; !stack.empty();) {
    auto [id, reach, parent_length] = stack.back();
    stack.pop_back();
    const Folder& folder = all[id];

    path.resize(parent_length);
    if (reach != Scope::kNone && exclusions.excludes(path, folder.name)) {
      reach = Scope::kNone;
    }
    path += path == "/" ? "" : "/";
    path += folder.name;

    Placement& placement = placements_[id];
    if (const auto root = roots.by_path.find(path); root != roots.by_path.end()) {
      placement.is_root = true;
      placement.is_borrowed_root = root->second.is_borrowed();
      reach = placement.is_borrowed_root ? Scope::kBorrowed : Scope::kWatched;
    }
    placement.presence = std::max(folder.presence, placements_[folder.parent].presence);
    placement.is_hidden = placements_[folder.parent].is_hidden || hidden.contains(path);
    placement.scope = scope_of(folder, reach, placement.presence);
    for (const FolderId child : children(id)) {
      stack.push_back({child, reach, path.size()});
    }
  }
  find_offline();
}

void FolderTree::find_offline() {
  const Folders& all = *folders_;
  for (FolderId id = 0; id < all.size(); ++id) {
    const Placement& placement = placements_[id];
    const bool is_topmost =
        placement.presence != Presence::kGone && placements_[all[id].parent].is_searchable();
    if (placement.scope == Scope::kWatched && !placement.is_searchable() &&
        (placement.is_root || is_topmost)) {
      offline_.insert(path_of(all, id));
    }
  }

  // An empty mount point stands in for a drive that is away, but another drive takes its place.
  std::erase_if(offline_, [&](const std::string& path) {
    const std::vector<bool> inside = find(path) ? within(std::span(&path, 1)) : std::vector<bool>();
    for (FolderId id = 0; id < inside.size(); ++id) {
      if (inside[id] && all[id].has_rows != 0) {
        return true;
      }
    }
    return false;
  });
}

std::span<const FolderId> FolderTree::children(FolderId id) const {
  return std::span(children_).subspan(first_child_[id], first_child_[id + 1] - first_child_[id]);
}

std::optional<FolderId> FolderTree::find(std::string_view path) const {
  FolderId at = kTopFolder;
  for (const std::string_view part : parts_of(path)) {
    const auto inside = children(at);
    const auto found = std::ranges::find_if(inside, [&](FolderId id) {
      return (*folders_)[id].name == part && placements_[id].presence == Presence::kPresent;
    });
    if (found == inside.end()) {
      return std::nullopt;
    }
    at = *found;
  }
  return at;
}

std::vector<bool> FolderTree::shown() const {
  std::vector<bool> chosen(placements_.size());
  for (FolderId id = 0; id < chosen.size(); ++id) {
    chosen[id] = placements_[id].is_searchable() && placements_[id].scope != Scope::kBorrowed;
  }
  return chosen;
}

std::vector<bool> FolderTree::worth_keeping() const {
  std::vector<bool> keep(placements_.size());
  for (FolderId id = 0; id < keep.size(); ++id) {
    // A folder that is gone but still has rows may yet turn up under another name.
    keep[id] = placements_[id].scope != Scope::kNone &&
               (placements_[id].presence != Presence::kGone || (*folders_)[id].has_rows != 0);
  }
  return keep;
}

std::vector<bool> FolderTree::within(std::span<const std::string> named) const {
  // Each folder to visit, and whether a borrowed root that was not named lies on the way to it.
  std::vector<std::pair<FolderId, bool>> stack;
  for (const std::string& path : named) {
    if (const auto id = find(path)) {
      stack.emplace_back(*id, false);
    }
  }

  std::vector<bool> chosen(placements_.size());
  while (!stack.empty()) {
    const auto [id, unnamed] = stack.back();
    stack.pop_back();
    if (placements_[id].is_searchable() &&
        !(unnamed && placements_[id].scope == Scope::kBorrowed)) {
      chosen[id] = true;
    }
    for (const FolderId child : children(id)) {
      stack.emplace_back(child, unnamed || placements_[child].is_borrowed_root);
    }
  }
  return chosen;
}

}  // namespace akind
