#include "daemon/ingest/crawler.hpp"

#include <fcntl.h>

#include <algorithm>

#include "daemon/ingest/folder_identity.hpp"
#include "daemon/ingest/sniffing.hpp"
#include "daemon/paths.hpp"
#include "daemon/watch/shares.hpp"

namespace akind {
namespace {

std::uint64_t digest_of(const ListedFile& file) {
  const Stamp& stamp = *file.stamp;
  const std::array<std::int64_t, 3> times{static_cast<std::int64_t>(stamp.size), stamp.modified,
                                          stamp.changed};
  return checksum(file.name, checksum(bytes_of(times), release_version()));
}

bool was_mount(const FolderCatalog& folders, std::string_view path) {
  const auto [first, end] =
      folders.children(*folders.find(parent_of(path))).equal_range(name_of(path));
  return std::any_of(first, end,
                     [&](const auto& child) { return folders[child.second].is_mount != 0; });
}

/// Whether inotify would tell of a missing folder's return.
bool is_reported(std::string_view missing) {
  if (is_on_share(missing)) {
    return false;
  }
  FileDescriptor nearest;
  while (!nearest && missing != "/") {
    missing = parent_of(missing);
    nearest = FileDescriptor(open(std::string(missing).c_str(), O_PATH | O_CLOEXEC));
  }
  return volume_of(nearest.get()).reports_changes;
}

}  // namespace

bool is_current(const FileEntry& file, const Stamp& stamp, bool stable_inodes) {
  // A file that could not be opened or read may be readable again without having changed.
  const bool is_refused = file.fault != Fault::kUnreadable &&
                          file.tried_by == static_cast<std::uint16_t>(release_version());
  return (file.fault == Fault::kNone || is_refused) &&
         is_unchanged(file.stamp, stamp, stable_inodes);
}

void Crawler::look(const std::string& path, FolderLook look) {
  const Root* root = roots_.covering(path, exclusions_);
  const bool is_root = roots_.by_path.contains(path);
  FolderCatalog& folders = catalog_.folders();
  // Without its parent it is gone, or will be reached from above.
  if (root == nullptr || (!is_root && !folders.find(parent_of(path)))) {
    return;
  }

  // An automounter has put it away, and its files stay listed, since opening one brings it back.
  // It is mounted again only for someone who waits.
  if (look.since == backlog_.epoch() && is_on_idle_automount(path) && folders.find(path)) {
    watcher_.retry(path);
    return;
  }

  Visit visit{path, look, is_root, reach(path, is_root), 0};
  OpenFolder& folder = visit.folder;
  if (!folder.status) {
    look_at_absent(visit);
    return;
  }

  // Watch before listing: a file created between the two would otherwise be seen by neither.
  watcher_.follow(path, folder.descriptor, folder.volume);
  folder.list(path, exclusions_);
  const auto known = folders.find(path);
  const std::optional<Listing>& listing = folder.listing;
  if (!listing) {
    set_presence(folders, known, Presence::kOffline);
    return;
  }

  const bool is_empty = listing->files.empty() && listing->folders.empty();
  const std::uint64_t known_identity = known ? folders[*known].identity : 0;
  // What is borrowed is soon erased, so it must not carry off the rows of a watched drive.
  const auto may_take_from = [&](const std::string& old_path) {
    const Root* old_root = roots_.covering(old_path, exclusions_);
    return !root->is_borrowed() || old_root == nullptr || old_root->is_borrowed();
  };
  visit.id =
      identify(folders, {path, *folder.status, folder.volume, is_root, is_empty, may_take_from});
  if (folders[visit.id].identity != known_identity) {
    visit.look.descent = Descent::kAll;
    for (const auto& [nested, unused] : below(roots_.by_path, path)) {
      backlog_.add_folder(nested, visit.look);
    }
  }

  watcher_.note_links(path, listing->links_passed_over);
  folders.change(visit.id, [&](Folder& changed) {
    changed.is_read_only = listing->is_read_only ? 1 : 0;
    changed.label =
        is_root || folder.status->is_mount ? label_of(folder.descriptor.get(), folder.volume) : "";
  });
  compare_files(visit, *listing);
  compare_folders(visit, *listing);
}

/// A root or a mount may be a share, and so may what lies in a polled folder.
OpenFolder Crawler::reach(const std::string& path, bool is_root) {
  if (is_silent(path)) {
    return OpenFolder(ETIMEDOUT);
  }
  if (is_root || was_mount(catalog_.folders(), path) || is_on_share(path) ||
      watcher_.polled().contains(parent_of(path))) {
    return prober_.open_and_list(path, is_root, exclusions_, kSharePatience);
  }
  return {path, is_root};
}

void Crawler::look_at_absent(const Visit& visit) {
  const int cause = visit.folder.cause;
  if (cause == EMFILE || cause == ENFILE || cause == ENOMEM) {
    throw std::system_error(cause, std::generic_category(), "cannot list " + visit.path);
  }
  FolderCatalog& folders = catalog_.folders();
  if (cause == ETIMEDOUT && !visit.is_root && watcher_.polled().contains(parent_of(visit.path)) &&
      !was_mount(folders, visit.path)) {
    // The whole share goes offline, or each of its other folders would be waited for as long.
    const std::string parent(parent_of(visit.path));
    look_at_absent({parent, visit.look, roots_.by_path.contains(parent), OpenFolder(cause), 0});
    return;
  }
  watcher_.forget(visit.path);

  const auto id = folders.find(visit.path);
  const bool is_missing = cause == ENOENT || cause == ENOTDIR || cause == ELOOP;
  if (is_missing ? visit.is_root && !is_reported(visit.path)
                 : cause != EACCES && cause != ENAMETOOLONG) {
    watcher_.retry(visit.path);
  }

  if (is_missing && !visit.is_root) {
    look_at_missing(visit);
  } else if (id) {
    set_presence(folders, id, Presence::kOffline);
  }
}

/// Only its parent can tell whether a folder was deleted or the whole drive went away.
void Crawler::look_at_missing(const Visit& visit) {
  const FolderCatalog& folders = catalog_.folders();
  const std::string parent(parent_of(visit.path));
  const FolderId parent_id = *folders.find(parent);
  const std::string_view name = name_of(visit.path);
  std::vector<FolderId> records;
  for (auto [at, end] = folders.children(parent_id).equal_range(name); at != end; ++at) {
    records.push_back(at->second);
  }
  if (records.empty()) {
    return;
  }

  // A listing for each of many siblings would take quadratic time. A share is asked with care.
  if (watcher_.follows(parent) && !watcher_.polled().contains(parent) &&
      surely_lacks(folders, parent_id, name)) {
    std::ranges::for_each(records, [&](FolderId id) { note_missing(id, visit.path); });
  } else {
    backlog_.add_folder(parent, {visit.look.since, Descent::kNone});
  }
}

void Crawler::note_missing(FolderId id, const std::string& path) {
  FolderCatalog& folders = catalog_.folders();
  // A desktop removes the mount point along with the drive. Of a folder that only led to a root,
  // and was never listed, nobody knows whether it was one.
  const bool may_return = folders.leads_to(id, &Folder::is_mount) ||
                          roots_.by_path.contains(path) ||
                          (folders[id].identity == 0 && !below(roots_.by_path, path).empty());
  set_presence(folders, id, may_return ? Presence::kOffline : Presence::kGone);
  watcher_.forget(path);
}

void Crawler::compare_files(const Visit& visit, const Listing& listing) {
  std::vector<FileRow> missing;
  std::vector<const ListedFile*> others;
  auto rows = catalog_.rows_in(visit.id);
  for (const ListedFile& file : listing.files) {
    for (; !rows.empty() && catalog_.name(rows.front()) < file.name; rows = rows.subspan(1)) {
      missing.push_back(rows.front());
    }

    const bool has_row = !rows.empty() && catalog_.name(rows.front()) == file.name;
    const FileRow row = has_row ? rows.front() : kNoRow;
    rows = rows.subspan(has_row ? 1 : 0);
    if (has_row && file.is_away && catalog_.file(row).fault == Fault::kNone) {
      backlog_.add_file(join(visit.path, file.name), {.since = visit.look.since});
    }
    if (!file.stamp || (has_row && is_current(catalog_.file(row), *file.stamp,
                                              visit.folder.volume.stable_inodes))) {
      continue;
    }
    if (has_row || has_picture_suffix(file.name)) {
      backlog_.add_file(join(visit.path, file.name), {.since = visit.look.since});
    } else {
      others.push_back(&file);
    }
  }
  missing.insert(missing.end(), rows.begin(), rows.end());

  catalog_.asks_for_erasure |= std::ranges::any_of(
      missing, [&](FileRow row) { return exclusions_.excludes(visit.path, catalog_.name(row)); });
  catalog_.remove(visit.id, missing);
  sniff_others(visit, others);
}

void Crawler::sniff_others(const Visit& visit, std::span<const ListedFile* const> others) {
  std::uint64_t digest = 0;
  for (const ListedFile* file : others) {
    digest += digest_of(*file);
  }

  if (digest != catalog_.folders()[visit.id].others) {
    for (const ListedFile* file : others) {
      const std::string path = join(visit.path, file->name);
      const auto [descriptor, type] = open_and_sniff(path);
      // A change of permissions changes the digest; the end of any other failure does not.
      if (type == FileType::kPicture || (type == FileType::kUnreadable && errno != EACCES)) {
        backlog_.add_file(path, {.since = visit.look.since});
        digest -= digest_of(*file);
      }
    }
  }
  catalog_.folders().change(visit.id, [&](Folder& folder) { folder.others = digest; });
}

void Crawler::compare_folders(const Visit& visit, const Listing& listing) {
  FolderCatalog& folders = catalog_.folders();
  std::vector<FolderId> missing;
  for (const auto& [name, id] : folders.children(visit.id)) {
    if (!std::ranges::binary_search(listing.folders, name) &&
        !exclusions_.excludes(visit.path, name)) {
      missing.push_back(id);
    }
  }
  for (const FolderId id : missing) {
    note_missing(id, join(visit.path, folders[id].name));
  }

  for (const std::string& name : listing.folders) {
    const std::string path = join(visit.path, name);
    const bool is_watched = watcher_.follows(path) && folders.child(visit.id, name);
    if (visit.look.descent >= (is_watched ? Descent::kAll : Descent::kUnwatched)) {
      backlog_.add_folder(path, {visit.look.since, Descent::kAll});
    }
  }
}

}  // namespace akind
