#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "daemon/ingest/catalog.hpp"
#include "daemon/workers/job_queue.hpp"

namespace akind {

/// Gives pictures the attributes that they lack or have only outdated: after an upgrade, after
/// damage, and those that are deferred. What is left to do is read off the index, so it resumes
/// after a kill. The catalog must be loaded whenever start_next() is called or the queue collects.
class Filler {
 public:
  /// Which attributes it sees to. Borrowed folders get the deferred ones only where preferred.
  enum class Duty : std::uint8_t { kAwaited, kDeferred };

  Filler(const Store& store, Catalog& catalog, JobQueue& queue, Duty duty)
      : store_(store), catalog_(catalog), queue_(queue), duty_(duty) {}

  /// Works out what is left, if the store has other files or `preferred` has changed. Files within
  /// those folders come first, then the newest.
  void plan(std::span<const std::string> preferred);

  bool has_next() const { return !plan_.empty(); }
  /// Whether someone is waiting for the next file.
  bool is_urgent() const { return has_next() && plan_.front().is_preferred; }
  void start_next();

  /// Drops the files under way. The queue must have been cleared.
  void abandon();

  bool is_idle() const { return plan_.empty() && under_way_.empty(); }
  std::size_t pending() const { return pending_; }
  bool holds(std::span<const std::string> folders) const;

  std::uint64_t done() const { return done_; }
  /// How many files a worker has read, and for how many of them it made a signature.
  std::uint64_t read() const { return read_; }
  std::uint64_t decoded() const { return decoded_; }

  /// Why the network makes nothing until there is another pack; else empty.
  const std::string& problem() const { return problem_; }

 private:
  struct Item {
    /// The highest comes first.
    auto rank() const { return std::tuple(is_preferred, modified, file); }

    bool is_preferred = false;
    std::int64_t modified = 0;
    FileRow file = 0;
  };

  /// A picture that a worker is reading.
  struct Reading {
    FileDescriptor descriptor;
    Stamp stamp;
    /// Of the file that is being read.
    std::uint64_t generation = 0;
    FileRow file = 0;
    /// To be looked at again afterwards: its own, and those of its twins.
    std::vector<Item> items;
    /// Keeps the job's second descriptor open.
    std::shared_ptr<const Pack> pack;
  };

  bool follow(const View& view, std::span<const std::string> preferred);
  AttributeSet attributes() const;
  bool start_reading(const Item& item, const FileEntry& file, const Content& content,
                     AttributeSet wanted);
  void take_values(const Content& content, const Outcome<job::Read>& values);

  const Store& store_;
  Catalog& catalog_;
  JobQueue& queue_;
  Duty duty_;

  /// What the plan was made for.
  std::optional<std::size_t> files_;
  std::shared_ptr<const Pack> pack_;
  std::weak_ptr<const FolderTree> tree_;
  std::vector<std::string> preferred_;
  std::uint64_t generation_ = 0;

  /// A heap.
  std::vector<Item> plan_;
  std::size_t pending_ = 0;
  std::vector<std::uint32_t> pending_by_folder_;
  std::map<Content, Reading> under_way_;
  /// Files that could not be read, and whether that may pass. Those are tried again when a folder
  /// comes or goes; the others once they change, or the daemon restarts.
  std::map<FileRow, bool> given_up_;
  std::uint64_t done_ = 0;
  std::uint64_t read_ = 0;
  std::uint64_t decoded_ = 0;
  std::string problem_;
};

}  // namespace akind
