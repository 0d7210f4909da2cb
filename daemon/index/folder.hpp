#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "daemon/index/entry.hpp"

namespace akind {

/// Stored: add new ones at the end.
enum class Presence : std::uint8_t {
  kPresent,
  /// Unmounted or unreadable. Its rows are kept and hidden, and another folder may have its name.
  kOffline,
  /// Deleted, or moved to a place not seen yet.
  kGone,
};

struct FolderFacts {
  /// Tells this directory from others wherever it is moved; 0 until it has been listed.
  std::uint64_t identity = 0;
  /// Tells its file system from others, though it may also change at a reboot.
  std::uint64_t volume = 0;
  /// A digest of its files that are no pictures. While it holds, a crawl opens none of them.
  std::uint64_t others = 0;
  FolderId parent = 0;
  Presence presence = Presence::kPresent;
  std::uint8_t is_mount = 0;
  /// As a snapshot is.
  std::uint8_t is_read_only = 0;
  /// Clear only if no live row is directly in it.
  std::uint8_t has_rows = 0;

  bool operator==(const FolderFacts&) const = default;
};
static_assert(std::has_unique_object_representations_v<FolderFacts>);

struct Folder : FolderFacts {
  std::string name;
  /// For a root or a mount, the label that its file system had when it was last there, if any.
  std::string label{};

  bool operator==(const Folder&) const = default;
};

/// The folder "/" of this machine.
inline constexpr FolderId kTopFolder = 0;
/// The folder "/" of the imported files. To be imported is to lie below it, where no crawl goes.
inline constexpr FolderId kTopOfImports = 1;

/// A top folder is its own parent.
constexpr bool is_top(FolderId id) {
  return id <= kTopOfImports;
}

/// Two trees, by FolderId.
using Folders = std::vector<Folder>;

/// Just the two top folders.
Folders empty_trees();

std::string path_of(const Folders& folders, FolderId id);
FolderId top_of(const Folders& folders, FolderId id);

}  // namespace akind
