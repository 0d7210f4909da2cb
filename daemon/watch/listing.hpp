#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "daemon/file_descriptor.hpp"
#include "daemon/watch/exclusions.hpp"
#include "daemon/watch/stamp.hpp"
#include "daemon/watch/volume.hpp"

namespace akind {

struct ListedFile {
  std::string name;
  /// Empty when the file system failed to say: the file is then neither there nor gone.
  std::optional<Stamp> stamp;
  /// For a link without a stamp: whether what it leads to is only away.
  bool is_away = false;
};

/// The regular files, the links to such and the subfolders of one folder, each sorted by name.
/// Other links, pipes, devices and what is excluded are left out.
struct Listing {
  std::vector<ListedFile> files;
  std::vector<std::string> folders;
  /// Nothing if it has no symbolic links; else how many of them were left out.
  std::optional<std::uint32_t> links_passed_over{};
  bool is_read_only = false;
};

/// Counts the entries that a listing has got through, for another thread to see that it goes on.
using Pulse = std::atomic<std::uint64_t>;

/// A folder on its way to being listed.
struct OpenFolder {
  /// Follows a link at `path` only if `is_root`.
  OpenFolder(const std::string& path, bool is_root);
  explicit OpenFolder(int failure) : cause(failure) {}

  /// Leaves `listing` empty if the folder cannot be read to its end. A second call does nothing: a
  /// share that has failed once may hang the next time.
  void list(std::string_view path, const Exclusions& exclusions, Pulse* pulse = nullptr);

  FileDescriptor descriptor;
  /// Empty if it could not be opened, for `cause`.
  std::optional<FileStatus> status;
  int cause = 0;
  Volume volume;
  std::optional<Listing> listing;
  bool was_listed = false;
};

}  // namespace akind
