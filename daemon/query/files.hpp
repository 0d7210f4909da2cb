#pragma once

#include <functional>
#include <string>
#include <vector>

#include "akin/protocol.hpp"
#include "daemon/index/files_by_picture.hpp"

namespace akind {

/// One file, under one of its names.
struct NamedFile {
  std::string path;
  Stamp stamp;
  FileRow row = 0;
  /// Whether hard links or a bind mount give it other names, so that deleting one frees nothing.
  bool has_other_names = false;

  akin::File described(sig::Size size) const {
    return {path, size.width, size.height, stamp.size, stamp.modified};
  }
};

using FileOrder = std::function<bool(const NamedFile&, const NamedFile&)>;

inline bool by_path(const NamedFile& a, const NamedFile& b) {
  return a.path < b.path;
}

/// The distinct files among `rows`, which hold one picture, in order and each under its first name.
std::vector<NamedFile> distinct_files(const Snapshot& snapshot, const FileRows& rows,
                                      const FileOrder& order = by_path);

}  // namespace akind
