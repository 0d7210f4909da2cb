#pragma once

#include "akin/protocol.hpp"
#include "client/protocol/file_descriptor.hpp"

namespace akin {

/// Never replaces a file. Gives the cause of a failure, or 0.
int rename_if_free(const Path& from, const Path& to);

/// Makes the names in a folder outlast a power cut, where its file system can. Throws Error.
void sync_folder(const Path& folder);

/// Makes the folder, whose path is absolute, and those above it, so that they outlast a power cut.
/// Throws Error.
void make_folders(const Path& folder);

/// A file that gets its name once it is whole. Until then it has none, so that even a kill leaves
/// nothing behind. Where the file system has no such files it is `interim`, which the next
/// StagedFile of that name replaces. So the caller must see to it that there is one at a time.
/// Throws Error.
class StagedFile {
 public:
  /// Open for reading and writing.
  StagedFile(Path interim, mode_t mode);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  const FileDescriptor& file() const { return file_; }

  /// Gives it the name `target` on the same file system, in place of any file there.
  void replace(const Path& target);
  /// The same, but false if the name is taken.
  bool place(const Path& target);

 private:
  bool link_to(const Path& name) const;

  Path interim_;
  FileDescriptor file_;
  bool has_interim_name_ = false;
};

}  // namespace akin
