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
  Filler(const Store& store, Catalog& catalog, JobQueue& queue)
      : store_(store), catalog_(catalog), queue_(queue) {}

  /// Works out what is left, if the store's view or `preferred` has changed. Files within those
  /// folders come first, then those that lack more than deferred attributes, then the newest.
  void plan(std::span<const std::string> preferred);

  bool has_next() const { return !plan_.empty(); }
  /// Whether someone is waiting for the next file.
  bool is_urgent() const { return has_next() && plan_.front().is_preferred; }
  void start_next();

  /// Drops the files under way. The queue must have been cleared.
  void abandon();

  bool is_idle() const { return plan_.empty() && under_way_.empty(); }
  /// These two count only files that lack more than deferred attributes.
  std::size_t pending() const { return pending_; }
  bool holds(const std::string& folder) const;

  std::uint64_t done() const { return done_; }
  std::uint64_t decoded() const { return decoded_; }

 private:
  struct Item {
    /// The highest comes first.
    auto rank() const { return std::tuple(is_preferred, is_awaited, modified, file); }

    bool is_preferred = false;
    bool is_awaited = false;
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
  };

  bool read(const Item& item, const FileEntry& file, const Content& content, AttributeSet wanted);
  void take_values(const Content& content, const Outcome<job::Read>& values);

  const Store& store_;
  Catalog& catalog_;
  JobQueue& queue_;

  /// What the plan was made for.
  std::weak_ptr<const View> view_;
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
  std::uint64_t decoded_ = 0;
};

}  // namespace akind
