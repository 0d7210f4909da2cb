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
  using BatchSource = std::function<bool(Batch&)>;

  /// How much a rewrite will hold, so that each column can be laid out in one piece.
  struct Rows {
    std::size_t files = 0;
    std::size_t pictures = 0;
    /// Those that no picture has, and that take no room.
    AttributeSet unused{};
  };

  /// Changes nothing on disk. A file of an earlier format can be read and rewritten, but takes no
  /// commit. Throws DamagedIndex or NewerIndex.
  static IndexFile open(Disk& disk, const std::filesystem::path& path, const Schema& schema);

  /// An empty index, in place of any file at `path`.
  static IndexFile create(Disk& disk, const std::filesystem::path& path, const Schema& schema);

  const std::shared_ptr<const Snapshot>& snapshot() const { return snapshot_; }

  /// `batch` must come from the present snapshot. If this throws, the snapshot stays as it was
  /// and the batch may be added to and tried again. `now` is in seconds since 1970.
  void commit(const Batch& batch, std::int64_t now);

  /// Replaces the whole file. If this throws, the snapshot is of the old
  /// file or the new: its generation says which.
  void rewrite(const Schema& schema, Rows rows, const BatchSource& source);

  /// Gives the snapshot, and those that follow it, other Lookups or none.
  void attach(std::shared_ptr<const Lookups> lookups) {
    snapshot_ = std::make_shared<Snapshot>(snapshot_->with_lookups(std::move(lookups)));
  }

 private:
  IndexFile(Disk& disk, std::filesystem::path path) : disk_(&disk), path_(std::move(path)) {}

  void clear_doubtful_slot();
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
