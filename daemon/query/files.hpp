#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "akin/protocol.hpp"
#include "daemon/index/files_by_picture.hpp"
#include "daemon/watch/file_identity.hpp"

namespace akind {

/// As `xxh128sum` prints it, and back.
std::string hex_of(const Content& content);
std::optional<Content> content_from(const std::string& hex);

/// One file, under the best of its names.
struct NamedFile {
  /// As the index has it.
  static NamedFile at(const Snapshot& snapshot, FileRow row);

  akin::File described(sig::Size size) const {
    return {path, size.width, size.height, stamp.size, stamp.modified};
  }
  /// As a match that is identical to whatever it is compared with.
  akin::Match as_match(const Snapshot& snapshot, PictureRow picture) const;

  std::string path;
  Stamp stamp;
  FileRow row = 0;
  FileIdentity identity = FileIdentity::of(stamp);
  /// Not in the folders that were asked about.
  bool is_outside = false;
  bool is_link = false;
  bool is_read_only = false;
  /// Links, and what bind mounts, snapshots and FUSE show it as.
  std::vector<std::string> other_names{};
};

/// Joins those of `names`, which hold one picture, that are one file, and sorts the files by path.
/// Each gets the shortest of its names that is no link and can be written to.
std::vector<NamedFile> distinct_files(std::vector<NamedFile> names);

}  // namespace akind
