#include "daemon/ingest/folder_identity.hpp"

#include <fcntl.h>

#include "daemon/file_descriptor.hpp"
#include "daemon/paths.hpp"
#include "daemon/watch/prober.hpp"

namespace akind {
namespace {

/// Opens a record's directory if it is still where the record says, as one side of a bind mount is.
FileDescriptor open_in_place(const FolderCatalog& folders, FolderId id) {
  if (!folders.is_reachable(id)) {
    return {};
  }
  const std::string path = folders.path(id);
  FileDescriptor there(open(path.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
  const auto status = there ? status_of(there.get()) : std::nullopt;
  return status && identity_of(path, status->stamp, volume_of(there.get())) == folders[id].identity
             ? std::move(there)
             : FileDescriptor();
}

std::optional<FolderId> find_moved(const FolderCatalog& folders, std::uint64_t identity,
                                   FolderId new_parent, const Sighting& sighting) {
  for (const FolderId id : folders.with_identity(identity)) {
    if (!folders.is_within(new_parent, id) && sighting.may_take_from(folders.path(id)) &&
        !open_in_place(folders, id)) {
      return id;
    }
  }
  return std::nullopt;
}

/// Whether `record` may be of a directory that a mount or an unmount has put out of sight.
bool may_return(const Folder& record, const Sighting& sighting) {
  return record.identity != 0 &&
         (record.is_mount != 0 || sighting.status.is_mount || record.volume != sighting.volume.id ||
          (sighting.is_root && sighting.is_empty));
}

/// A record that was made while its volume's serial was not known becomes this directory's.
void adopt_unnumbered(FolderCatalog& folders, const Sighting& sighting, std::uint64_t identity) {
  Volume unnumbered = sighting.volume;
  unnumbered.serial = 0;
  for (const FolderId id :
       folders.with_identity(identity_of(sighting.path, sighting.status.stamp, unnumbered))) {
    folders.change(id, [&](Folder& folder) {
      folder.identity = identity;
      folder.volume = sighting.volume.id;
    });
  }
}

}  // namespace

FolderId identify(FolderCatalog& folders, const Sighting& sighting) {
  const std::uint64_t identity = identity_of(sighting.path, sighting.status.stamp, sighting.volume);
  if (sighting.volume.serial != 0 && folders.with_identity(identity).empty()) {
    adopt_unnumbered(folders, sighting, identity);
  }
  const std::string_view name = name_of(sighting.path);
  const FolderId parent = folders.make(parent_of(sighting.path));
  std::optional<FolderId> id = folders.find(sighting.path);

  if (id != kTopFolder && (!id || folders[*id].identity != identity)) {
    const auto moved = find_moved(folders, identity, parent, sighting);
    if (id && (moved || may_return(folders[*id], sighting))) {
      set_presence(folders, std::exchange(id, std::nullopt), Presence::kOffline);
    }
    id = moved ? *moved : id ? *id : folders.add(parent, name);
  }
  folders.change(*id, [&](Folder& folder) {
    folder.volume = folder.identity == identity ? folder.volume : sighting.volume.id;
    folder.identity = identity;
    folder.parent = parent;
    folder.name = name;
    folder.presence = Presence::kPresent;
    folder.is_mount = sighting.status.is_mount ? 1 : 0;
  });

  std::vector<FolderId> replaced;
  for (auto [at, end] = folders.children(parent).equal_range(name); at != end; ++at) {
    if (at->second != *id && !may_return(folders[at->second], sighting)) {
      replaced.push_back(at->second);
    }
  }
  for (const FolderId other : replaced) {
    set_presence(folders, other, Presence::kGone);
  }
  return *id;
}

bool surely_lacks(const FolderCatalog& folders, FolderId id, std::string_view name) {
  const FileDescriptor folder = open_in_place(folders, id);
  return folder && !status_of(folder.get(), std::string(name).c_str()) && errno == ENOENT;
}

void set_presence(FolderCatalog& folders, std::optional<FolderId> id, Presence presence) {
  if (id && *id != kTopFolder) {
    folders.change(*id, [&](Folder& folder) { folder.presence = presence; });
  }
}

}  // namespace akind
