#include "daemon/index/folder_tree.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "daemon/paths.hpp"

namespace akind {

FolderTree::FolderTree(std::shared_ptr<const Folders> folders, const Roots& roots,
                       const Exclusions& exclusions,
                       const std::set<std::string, std::less<>>& hidden)
    : folders_(std::move(folders)),
      placements_(folders_->size()),
      children_(folders_->size()),
      first_child_(folders_->size() + 1) {
  const Folders& all = *folders_;
  for (FolderId id = kTopOfImports + 1; id < all.size(); ++id) {
    ++first_child_[all[id].parent];
  }
  std::partial_sum(first_child_.begin(), first_child_.end(), first_child_.begin());
  for (FolderId id = all.size() - 1; !is_top(id); --id) {
    children_[--first_child_[all[id].parent]] = id;
  }
  for (FolderId id = 0; id < all.size(); ++id) {
    std::sort(children_.begin() + first_child_[id], children_.begin() + first_child_[id + 1],
              [&](FolderId a, FolderId b) { return all[a].name < all[b].name; });
  }

  place_local(roots, exclusions, hidden);
  find_offline();
  place_imports(roots, exclusions);
}

void FolderTree::place_local(const Roots& roots, const Exclusions& exclusions,
                             const std::set<std::string, std::less<>>& hidden) {
  struct Visit {
    FolderId id;
    /// The kind of root whose crawl gets to it.
    Scope reach;
    std::size_t parent_length;
  };
  std::string path = "/";
  for (std::vector<Visit> stack{{kTopFolder, Scope::kNone, 1}}; !stack.empty();) {
    auto [id, reach, parent_length] = stack.back();
    stack.pop_back();
    const Folder& folder = (*folders_)[id];

    path.resize(parent_length);
    if (reach != Scope::kNone && exclusions.excludes(path, folder.name)) {
      reach = Scope::kNone;
    }
    path += path == "/" ? "" : "/";
    path += folder.name;

    Placement& placement = placements_[id];
    if (const auto root = roots.by_path.find(path); root != roots.by_path.end()) {
      placement.is_root = true;
      reach = root->second.is_borrowed() ? Scope::kBorrowed : Scope::kWatched;
    }
    placement.presence = std::max(folder.presence, placements_[folder.parent].presence);
    placement.is_hidden = placements_[folder.parent].is_hidden || hidden.contains(path);
    const bool is_over = reach == Scope::kBorrowed && placement.presence == Presence::kOffline;
    placement.scope = is_over ? Scope::kNone : reach;
    for (const FolderId child : children(id)) {
      stack.push_back({child, reach, path.size()});
    }
  }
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
    const auto id = find(path);
    return id && holds_files(*id);
  });
}

/// In a watched folder the disk has the last word, unless that part of it is away. An import is
/// given up only for a folder that is there with files of its own; else it is merely hidden.
void FolderTree::place_imports(const Roots& roots, const Exclusions& exclusions) {
  if (children(kTopOfImports).empty() && (*folders_)[kTopOfImports].has_rows == 0) {
    return;
  }
  std::map<const Root*, bool> speaks;
  for (const auto& [path, root] : roots.by_path) {
    const auto id = find(path);
    speaks[&root] = !root.is_borrowed() && id && holds_files(*id);
  }

  placements_[kTopOfImports].local = kTopFolder;
  for (std::vector<FolderId> stack{kTopOfImports}; !stack.empty();) {
    const FolderId id = stack.back();
    stack.pop_back();
    const Folder& folder = (*folders_)[id];
    const std::string path = path_of(*folders_, id);
    Placement& placement = placements_[id];
    for (const FolderId inner : children(id)) {
      placements_[inner].local =
          placement.local ? child(*placement.local, (*folders_)[inner].name) : std::nullopt;
    }
    placement.is_hidden = speaks[roots.covering(path, exclusions)] &&
                          std::ranges::none_of(offline_, [&](const std::string& away) {
                            return is_within(path, away);
                          });
    const bool is_replaced =
        placement.is_hidden && placement.local && (*folders_)[*placement.local].has_rows != 0;
    placement.scope = is_replaced || folder.has_rows == 0 ? Scope::kNone : Scope::kImported;
    std::ranges::copy(children(id), std::back_inserter(stack));
  }
}

bool FolderTree::holds_files(FolderId id) const {
  return placements_[id].is_searchable() &&
         ((*folders_)[id].has_rows != 0 ||
          std::ranges::any_of(children(id), [&](FolderId child) { return holds_files(child); }));
}

std::span<const FolderId> FolderTree::children(FolderId id) const {
  return std::span(children_).subspan(first_child_[id], first_child_[id + 1] - first_child_[id]);
}

std::optional<FolderId> FolderTree::child(FolderId parent, std::string_view name) const {
  const auto inside = children(parent);
  const auto name_at = [&](FolderId id) { return std::string_view((*folders_)[id].name); };
  for (auto at = std::ranges::lower_bound(inside, name, {}, name_at);
       at != inside.end() && name_at(*at) == name; ++at) {
    if (placements_[*at].presence == Presence::kPresent) {
      return *at;
    }
  }
  return std::nullopt;
}

std::optional<FolderId> FolderTree::find(std::string_view path, FolderId top) const {
  std::optional<FolderId> at = top;
  for (const std::string_view part : parts_of(path)) {
    at = at ? child(*at, part) : at;
  }
  return at;
}

std::vector<bool> FolderTree::select(std::span<const std::string> named) const {
  if (!named.empty()) {
    return within(named);
  }
  std::vector<bool> chosen(placements_.size());
  for (FolderId id = 0; id < chosen.size(); ++id) {
    chosen[id] = placements_[id].is_searchable() && placements_[id].scope != Scope::kBorrowed;
  }
  return chosen;
}

std::vector<bool> FolderTree::select_offline(std::span<const std::string> named) const {
  const auto is_named = [&](const std::string& path) {
    return std::ranges::any_of(named, [&](const std::string& top) { return is_within(path, top); });
  };
  std::vector<bool> chosen(placements_.size());
  for (FolderId id = 0; id < chosen.size(); ++id) {
    chosen[id] = placements_[id].is_offline() && (*folders_)[id].has_rows != 0 &&
                 (named.empty() || is_named(path_of(*folders_, id)));
  }
  return chosen;
}

const std::string& FolderTree::label_of(FolderId id) const {
  const Folders& all = *folders_;
  while (!is_top(id) && all[id].is_mount == 0 && all[id].label.empty()) {
    id = all[id].parent;
  }
  return all[id].label;
}

std::string FolderTree::drive_of(FolderId id) const {
  if (const std::string& label = label_of(id); !label.empty()) {
    return label;
  }
  while (!is_top(id) && placements_[(*folders_)[id].parent].is_offline()) {
    id = (*folders_)[id].parent;
  }
  return path_of(*folders_, id);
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
    for (const FolderId top : {kTopFolder, kTopOfImports}) {
      if (const auto id = find(path, top)) {
        stack.emplace_back(*id, false);
      }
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
      const Placement& inner = placements_[child];
      stack.emplace_back(child, unnamed || (inner.is_root && inner.scope == Scope::kBorrowed));
    }
  }
  return chosen;
}

}  // namespace akind
