#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "daemon/index/disk.hpp"
#include "daemon/index/snapshot.hpp"

namespace akind {

/// The one writer of an index file. After a crash or an exception, the file opens at a whole
/// commit no older than the last call that returned. Not thread-safe, unlike its snapshots.
class IndexFile {
 public:
  /// Fills the batch that it is given, and says whether more will follow.
  using Source = std::function<bool(Batch&)>;

  /// Changes nothing on disk. Throws DamagedIndex or NewerIndex.
  static IndexFile open(Disk& disk, const std::filesystem::path& path);

  /// An empty index, in place of any file at `path`.
  static IndexFile create(Disk& disk, const std::filesystem::path& path, Makers makers);

  const std::shared_ptr<const Snapshot>& snapshot() const { return snapshot_; }

  /// `batch` must come from the present snapshot. If this throws, the snapshot stays as it was
  /// and the batch may be added to and tried again.
  void commit(const Batch& batch);

  /// Replaces the whole file with about `rows` rows. If this throws, the snapshot is of the old
  /// file or the new: its generation says which.
  void rewrite(Makers makers, std::size_t rows, const Source& source);

 private:
  IndexFile(Disk& disk, std::filesystem::path path) : disk_(&disk), path_(std::move(path)) {}

  void sync_name();

  Disk* disk_;
  std::filesystem::path path_;
  FileDescriptor file_;
  std::shared_ptr<const Snapshot> snapshot_;
  /// A commit failed late, so its slot may describe bytes that the next one will overwrite.
  bool slot_in_doubt_ = false;
  /// The rename that put this file in place may not have reached the disk.
  bool name_in_doubt_ = true;
};

}  // namespace akind
