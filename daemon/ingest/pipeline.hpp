#pragma once

#include <poll.h>

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "daemon/config.hpp"
#include "daemon/ingest/catalog.hpp"
#include "daemon/ingest/intake.hpp"
#include "daemon/ingest/store.hpp"
#include "daemon/watch/prober.hpp"
#include "daemon/watch/surroundings.hpp"
#include "daemon/watch/watcher.hpp"

namespace akind {

/// The way from a change on disk to a commit: events to the backlog, the backlog through the
/// crawler and the intake to the catalog, and the catalog to the store. For one thread, which
/// calls it in short steps.
class Pipeline {
 public:
  Pipeline(Store& store, const Config& config, const Exclusions& exclusions);

  /// What to sleep on, and until when at most. `with_work` is false while work() is not called.
  std::vector<pollfd> sources(bool with_work) const;
  std::optional<Clock::time_point> next_due() const;

  /// Takes in events. `sources` is what sources() gave, as poll() has filled it in.
  void listen(std::span<const pollfd> sources);

  /// The same, for whatever has happened up to now.
  void listen_now();

  /// Does a few milliseconds of the backlog, within `preferred` first, and commits when due.
  void work(std::span<const std::string> preferred);
  void commit();
  /// Commits twice, so that both slots of the header hold what no crawl could bring back.
  void commit_firmly();

  /// Puts every change made so far within `folders` in the backlog, and ends the epoch.
  Epoch catch_up(std::span<const std::string> folders);
  /// Whether anything from `epoch` or earlier within `folder` has yet to reach the catalog.
  bool holds(Epoch epoch, std::string_view folder) const;

  /// Hides the roots and mounts that are not where the index has them. This needs no commit, so it
  /// serves before the first crawl and on a full disk; the next crawl takes over from it.
  void hide_absent();

  /// Ends the decoders and drops their files; restart() finds those again.
  void pause() { intake_.abandon(); }
  /// Starts over from a crawl of every root, after a failure that may have lost hints.
  void restart();
  /// Call after the store's roots have changed; `added` are crawled.
  void roots_changed(std::span<const std::string> added);
  void crawl(const std::string& folder) { backlog_.add_folder(folder, {backlog_.epoch()}); }

  /// Built on first use, and again after the index was rewritten.
  Catalog& catalog();

  bool is_idle() const { return backlog_.folders() == 0 && files_left() == 0; }
  /// Whether no folder or file is waiting for a look that may find it to have been moved.
  bool has_found_all_moves() const;
  /// Files that are not searchable yet, and folders that may hold more.
  std::size_t pending() const;
  std::size_t files_left() const { return backlog_.files() + intake_.under_way(); }
  std::uint64_t files_done() const { return intake_.done(); }
  std::uint64_t decoded() const { return intake_.decoded(); }
  const Watcher& watcher() const { return watcher_; }

 private:
  bool has_catalog() const;
  std::vector<std::string> absent_roots();
  void check_roots();
  void check_mounts();
  void schedule_commit();

  Store& store_;
  const Config& config_;
  const Exclusions& exclusions_;
  Backlog backlog_;
  Watcher watcher_;
  Surroundings surroundings_;
  Prober prober_;
  Intake intake_;
  std::unique_ptr<Catalog> catalog_;
  /// The roots that were absent when the surroundings were last guarded.
  std::vector<std::string> awaited_roots_;
  std::optional<Clock::time_point> poll_due_;
  std::optional<Clock::time_point> commit_due_;
  Clock::time_point last_commit_;
};

/// The earliest of some times that may be unset.
std::optional<Clock::time_point> earliest(
    std::initializer_list<std::optional<Clock::time_point>> times);

}  // namespace akind
