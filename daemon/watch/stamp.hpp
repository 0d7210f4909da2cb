#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "daemon/file_descriptor.hpp"

namespace akind {

/// What `stat` says of a file that changes when it does. It leaves out the device, whose number
/// may differ after every mount. Times are nanoseconds since 1970.
struct Stamp {
  std::uint64_t inode = 0;
  /// Tells a file from an earlier one with its inode number; 0 where the file system keeps none.
  std::int64_t born = 0;
  std::uint64_t size = 0;
  std::int64_t modified = 0;
  std::int64_t changed = 0;

  bool operator==(const Stamp&) const = default;
};

enum class Kind : std::uint8_t { kFile, kFolder, kLink, kOther };

struct FileStatus {
  Stamp stamp;
  Kind kind = Kind::kOther;
  std::uint32_t links = 0;
  bool is_mount = false;
  std::uint64_t device = 0;
};

/// The status of `name` in the open folder `at`, without following a link; of `at` itself when
/// `name` is empty. Leaves the cause of a failure in errno.
std::optional<FileStatus> status_of(int at, const char* name = "");

/// Whether two stamps differ by no more than a rename makes them, which is in the change time.
bool is_renamed(const Stamp& before, const Stamp& now);

/// Whether a file found under the same name still holds what was read from it.
bool is_unchanged(const Stamp& before, const Stamp& now, bool stable_inodes);

/// Opens for reading, if `path` is a regular file of the size and age in `stamp`.
FileDescriptor open_unchanged(const std::string& path, const Stamp& stamp);

}  // namespace akind
