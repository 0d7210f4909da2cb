#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "daemon/index/folder_tree.hpp"
#include "daemon/index/log.hpp"

namespace akind {

/// The last change to one file of the feed. It holds no name, and no hash once the file has left.
struct FeedEntry {
  /// Counts all changes, from 1.
  std::uint64_t sequence = 0;
  /// The sequence number with which the file entered.
  std::uint64_t id = 0;
  /// Hashes of its scope and path, and of all that its record is made from.
  std::uint64_t place = 0;
  std::uint64_t state = 0;
  /// In the view that the feed last looked at. It means nothing on disk.
  FileRow row = kNoRow;
  Scope scope = Scope::kNone;
  std::uint8_t is_tombstone = 0;
  std::uint16_t spare = 0;
};
static_assert(std::has_unique_object_representations_v<FeedEntry>);

/// The changes that one run of the daemon added. As in PostgreSQL, it tells a history from another
/// that has the same numbers, as after a backup was restored.
struct Timeline {
  /// Random.
  std::uint64_t id = 0;
  /// The last sequence number of the one before.
  std::uint64_t start = 0;
};

/// A log of changes, compacted to the last one for each id, and the file that holds it.
/// After a call has thrown, it may be ahead of the file and must not be used.
class FeedHistory {
 public:
  /// Takes what is sound at the start of `log`, which must outlive this. Old tombstones are dropped
  /// once there are more than files, and more than `spare_tombstones`.
  FeedHistory(Log& log, std::size_t spare_tombstones);

  /// By sequence number. Only their rows may be changed.
  std::span<FeedEntry> entries() { return entries_; }
  std::uint64_t last() const { return last_; }
  /// Tombstones up to this sequence number may have been dropped.
  std::uint64_t horizon() const { return horizon_; }

  /// There is one once add() has been called.
  std::uint64_t timeline() const { return timelines_.back().id; }
  /// Whether this history is that of `timeline` as it stood at `sequence`, or continues it.
  bool continues(std::uint64_t timeline, std::uint64_t sequence) const;

  /// Numbers the changes, gives an id to those that have none, and stores them durably.
  void add(std::vector<FeedEntry> changes);

  /// Writes the file anew, without the entries that later ones have replaced.
  void rewrite();

 private:
  bool take(std::string_view stored);
  std::string encode(std::uint64_t start, std::span<const Timeline> timelines,
                     std::span<const FeedEntry> entries) const;
  void drop_replaced(std::size_t first_new);
  bool drop_old_tombstones();

  Log& log_;
  std::size_t spare_tombstones_;
  std::vector<FeedEntry> entries_;
  std::vector<Timeline> timelines_;
  std::uint64_t last_ = 0;
  std::uint64_t horizon_ = 0;
  bool has_own_timeline_ = false;
  bool is_file_sound_ = true;
};

}  // namespace akind
