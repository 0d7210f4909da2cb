#include "daemon/ingest/folder_catalog.hpp"

#include <algorithm>

#include "daemon/paths.hpp"

namespace akind {
namespace {

void erase_pair(auto& multimap, const auto& key, FolderId id) {
  for (auto [at, end] = multimap.equal_range(key); at != end; ++at) {
    if (at->second == id) {
      multimap.erase(at);
      return;
    }
  }
}

}  // namespace

FolderCatalog::FolderCatalog(const Folders& folders)
    : folders_(folders), children_(folders.size()) {
  for (FolderId id = 0; id < folders_.size(); ++id) {
    link(id);
  }
}

std::optional<FolderId> FolderCatalog::child(FolderId parent, std::string_view name) const {
  for (auto [at, end] = children_[parent].equal_range(name); at != end; ++at) {
    if (folders_[at->second].presence == Presence::kPresent) {
      return at->second;
    }
  }
  return std::nullopt;
}

std::optional<FolderId> FolderCatalog::find(std::string_view path, FolderId top) const {
  std::optional<FolderId> at = top;
  for (const std::string_view part : parts_of(path)) {
    at = at ? child(*at, part) : at;
  }
  return at;
}

std::vector<FolderId> FolderCatalog::with_identity(std::uint64_t identity) const {
  std::vector<FolderId> found;
  for (auto [at, end] = by_identity_.equal_range(identity); at != end; ++at) {
    found.push_back(at->second);
  }
  return found;
}

bool FolderCatalog::is_within(FolderId id, FolderId above) const {
  while (id != above && !is_top(id)) {
    id = folders_[id].parent;
  }
  return id == above;
}

bool FolderCatalog::is_reachable(FolderId id) const {
  while (!is_top(id) && folders_[id].presence == Presence::kPresent) {
    id = folders_[id].parent;
  }
  return is_top(id);
}

bool FolderCatalog::leads_to(FolderId id, std::uint8_t FolderFacts::*flag) const {
  return folders_[id].*flag != 0 || std::ranges::any_of(children_[id], [&](const auto& child) {
           return leads_to(child.second, flag);
         });
}

FolderId FolderCatalog::add(FolderId parent, std::string_view name) {
  const FolderId id = folders_.size();
  folders_.push_back({{.parent = parent}, std::string(name)});
  children_.emplace_back();
  link(id);
  changed_.insert(id);
  return id;
}

FolderId FolderCatalog::make(std::string_view path, FolderId top) {
  FolderId at = top;
  for (const std::string_view part : parts_of(path)) {
    const auto found = child(at, part);
    at = found ? *found : add(at, part);
  }
  return at;
}

void FolderCatalog::move_changes_to(Batch& batch) {
  for (const FolderId id : changed_) {
    batch.put(id, folders_[id]);
  }
  changed_.clear();
}

void FolderCatalog::replace(FolderId id, Folder folder) {
  if (folder != folders_[id]) {
    unlink(id);
    folders_[id] = std::move(folder);
    link(id);
    changed_.insert(id);
  }
}

void FolderCatalog::link(FolderId id) {
  const Folder& folder = folders_[id];
  if (!is_top(id) && folder.presence != Presence::kGone) {
    children_[folder.parent].emplace(folder.name, id);
  }
  if (folder.identity != 0) {
    by_identity_.emplace(folder.identity, id);
  }
}

void FolderCatalog::unlink(FolderId id) {
  erase_pair(children_[folders_[id].parent], folders_[id].name, id);
  erase_pair(by_identity_, folders_[id].identity, id);
}

}  // namespace akind
