#pragma once

#include <span>
#include <string>
#include <vector>

#include "daemon/index/damaged_rows.hpp"
#include "daemon/index/log.hpp"

namespace akind {

/// A file that was read on another machine, as the log of imports holds it.
struct ImportedFile {
  /// Absolute, without dots.
  std::string path;
  std::uint64_t size = 0;
  std::int64_t modified = 0;
  Content content{};
  /// Derived ones are not stored.
  Values values;
  /// It has only a path, and takes back what was imported at or below that.
  bool is_forgotten = false;
};

/// An entry of the log, and back. What `schema` has no use for is left out.
std::string encode_imports(std::span<const ImportedFile> files, const Schema& schema);
std::vector<ImportedFile> decode_imports(std::string_view entry, const Schema& schema);

/// Makes `log` hold just those of `files` that are imported.
void rewrite_imports(Log& log, const Snapshot& snapshot, std::span<const FileRow> files,
                     const DamagedRows& damage, const std::function<void()>& on_progress);

}  // namespace akind
