#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "daemon/ingest/catalog.hpp"
#include "daemon/watch/watcher.hpp"
#include "daemon/workers/job_queue.hpp"

namespace akind {

/// The row for a file that could not be read. It refers to `failure`.
FileEntry skipped_file(FileEntry file, const Failure& failure);

/// Takes files from the backlog to rows of the catalog, by the cheapest way that is sure: a stamp
/// that it knows, then bytes that it knows, and only then a decode. The catalog must be loaded
/// whenever start() is called or the queue collects.
class Intake {
 public:
  Intake(const Store& store, Catalog& catalog, Backlog& backlog, Watcher& watcher, JobQueue& queue)
      : store_(store), catalog_(catalog), backlog_(backlog), watcher_(watcher), queue_(queue) {}

  bool wants_more() const;
  void start(std::string path, FileLook look);

  /// Drops the files under way. The queue must have been cleared.
  void abandon();

  std::size_t under_way() const { return under_way_.size(); }
  /// Whether a file within `folder` from `epoch` or earlier is under way.
  bool holds(Epoch epoch, std::string_view folder) const;

  /// How many files have become rows, and how many of them had to be decoded.
  std::uint64_t done() const { return done_; }
  std::uint64_t decoded() const { return decoded_; }
  /// Whether a row that a user may be waiting to see has changed since the last call.
  bool take_freshness() { return std::exchange(is_fresh_, false); }

 private:
  struct OpenFile {
    std::string path;
    FileLook look;
    FileDescriptor descriptor{};
    FileStatus status{};
    /// Where it leads, if it is a symbolic link.
    std::string target{};

    const std::string& real_path() const { return target.empty() ? path : target; }
  };

  /// Where a file's row is or would be.
  struct Slot {
    FolderId folder = 0;
    std::optional<FileRow> row;
  };

  std::optional<Slot> slot_of(const std::string& path) const;
  void open_and_read(const Slot& slot, OpenFile file);
  bool meets_silent_share(const OpenFile& file);
  bool reuse_by_stamp(const Slot& slot, const OpenFile& file);
  bool put_off(OpenFile& file);
  void try_again(OpenFile& file, Clock::duration delay);
  void take_digest(const std::string& path, const Outcome<job::Digest>& digest);
  void take_values(const Content& content, const Outcome<job::Read>& values);
  std::optional<Slot> confirm(OpenFile& file);
  void finish(const std::string& path);
  void put(const Slot& slot, const OpenFile& file, FileEntry entry);
  void skip(const Slot& slot, const OpenFile& file, const Failure& failure);
  void set_aside(const Slot& slot, const OpenFile& file);
  void drop(const Slot& slot, const OpenFile& file);

  const Store& store_;
  Catalog& catalog_;
  Backlog& backlog_;
  Watcher& watcher_;
  JobQueue& queue_;
  std::map<std::string, OpenFile, std::less<>> under_way_;
  /// Each content being decoded, with the paths of the files that hold it. The first is being read.
  std::map<Content, std::vector<std::string>> decoding_;
  std::size_t waiting_twins_ = 0;
  /// The contents that failed to decode since the backlog was last empty.
  std::map<Content, Failure> failures_;
  std::uint64_t done_ = 0;
  std::uint64_t decoded_ = 0;
  bool is_fresh_ = false;
};

}  // namespace akind
