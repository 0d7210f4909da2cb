#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "akin/protocol.hpp"
#include "client/lib/write_all.hpp"

/// All of these throw Error.
namespace akin::cli {

/// A file that takes the place of another in one step. Until then the other stays as it is, and
/// neither an exception nor Ctrl-C leaves anything behind. A process has one at a time.
class AtomicFile {
 public:
  /// Follows a symbolic link. Only its owner can read the new file.
  explicit AtomicFile(const Path& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  const FileDescriptor& file() const { return file_; }
  void commit();

 private:
  Path target_;
  FileDescriptor file_;
};

/// Nothing if there is no such file.
std::optional<std::string> read_file(const Path& path);

/// By an AtomicFile, making folders as needed. Keeps the mode of a file that is there already.
void replace_file(const Path& path, std::string_view content, std::filesystem::perms mode);

/// Editors on Windows put one at the start of UTF-8 text.
std::string_view without_byte_order_mark(std::string_view text);

}  // namespace akin::cli
