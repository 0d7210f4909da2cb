#pragma once

#include <poll.h>

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "daemon/config.hpp"
#include "daemon/ingest/background_pass.hpp"
#include "daemon/ingest/catalog.hpp"
#include "daemon/ingest/filler.hpp"
#include "daemon/ingest/intake.hpp"
#include "daemon/watch/prober.hpp"
#include "daemon/watch/surroundings.hpp"
#include "daemon/watch/watcher.hpp"

namespace akind {

/// The way from a change on disk to a commit: events to the backlog, the backlog through the
/// crawler and the intake to the catalog, and the catalog to the store. The filler has the time
/// that this leaves, and the background pass what is left then. For one thread, which calls it in
/// short steps.
class Pipeline {
 public:
  Pipeline(Store& store, Pool& pool, const Config& config);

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
  /// Has the filler and the background pass look at the store again.
  void plan(std::span<const std::string> preferred);

  /// Puts every change made so far within `folders` in the backlog, and ends the epoch.
  Epoch catch_up(std::span<const std::string> folders);
  /// Whether anything from `epoch` or earlier within `folders` has yet to reach the catalog.
  bool holds(Epoch epoch, std::span<const std::string> folders) const;

  /// Hides the roots and mounts that are not where the index has them. This needs no commit, so it
  /// serves before the first crawl and on a full disk; the next crawl takes over from it.
  void hide_absent();

  /// Ends the workers and drops their files; restart() finds those again.
  void pause();
  /// Starts over from a crawl of every root, after a failure that may have lost hints.
  void restart();
  /// Call after the store's roots have changed; `added` are crawled.
  void roots_changed(std::span<const std::string> added);

  /// Loaded on first use, and again after the index was rewritten.
  Catalog& catalog();

  /// The filler may still be at work.
  bool is_idle() const {
    return backlog_.folders() == 0 && backlog_.files() + intake_.under_way() == 0;
  }
  /// Whether no folder or file is waiting for a look that may find it to have been moved.
  bool has_found_all_moves() const;
  /// Files that are not searchable yet, and folders that may hold more.
  std::size_t pending() const;
  std::size_t files_left() const {
    return backlog_.files() + intake_.under_way() + filler_.pending();
  }
  std::uint64_t files_done() const { return intake_.done() + filler_.done(); }
  std::uint64_t decoded() const { return intake_.decoded() + filler_.decoded(); }
  const Watcher& watcher() const { return watcher_; }
  BackgroundPass& background_pass() { return background_pass_; }

 private:
  AttributeSet deferred() const { return store_.snapshot()->schema().deferred(); }
  bool is_quiet() const;
  bool start_next_file(std::span<const std::string> preferred);
  void crawl(const std::string& folder) { backlog_.add_folder(folder, {backlog_.epoch()}); }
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
  Catalog catalog_;
  JobQueue queue_;
  Intake intake_;
  Filler filler_;
  BackgroundPass background_pass_;
  /// The roots that were absent when the surroundings were last guarded.
  std::vector<std::string> awaited_roots_;
  std::optional<Clock::time_point> poll_due_;
  std::optional<Clock::time_point> events_due_;
  std::optional<Clock::time_point> commit_due_;
  Clock::time_point last_commit_;
};

}  // namespace akind
