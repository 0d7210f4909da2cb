#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "daemon/config.hpp"
#include "daemon/ingest/pipeline.hpp"
#include "daemon/ingest/upkeep.hpp"

namespace akind {

/// The exit status for a failure that may pass, such as a full disk. systemd tries again after it.
inline constexpr int kPassingFailure = 3;

/// The daemon is exiting, and gave up what it was doing.
class Stopping : public std::runtime_error {
 public:
  Stopping() : std::runtime_error("the daemon is stopping") {}
};

/// Indexing has paused, as on a full disk, and will resume by itself.
class Stalled : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What only the indexer's thread may touch.
struct Writer {
  Store& store;
  Pipeline& pipeline;
  Upkeep& upkeep;
  /// Throws Stopping once the daemon is; pass it to long jobs.
  std::function<void()> check_running;
};

/// How indexing stands.
struct Activity {
  std::uint64_t decoded = 0;
  std::uint64_t files_done = 0;
  std::uint64_t files_left = 0;
  /// Symbolic links that were passed over.
  std::uint64_t links = 0;
  /// The roots that hold a polled folder.
  std::vector<std::string> polled_roots;
  /// Each says what is wrong and what cures it.
  std::vector<std::string> problems;
  PassStatus background_pass;
};

/// Whether waiting ends once pictures are searchable, or once they have their deferred attributes.
enum class Until : std::uint8_t { kSearchable, kComplete };

/// The thread that keeps the index current, and the way that other threads ask things of it.
class Indexer {
 public:
  /// Opens the store in `folder` and returns; catching up goes on in the background.
  Indexer(Disk& disk, const std::filesystem::path& folder, Pool& pool, Config config,
          const Attributes& attributes = standard_attributes(), Calendar calendar = system_date);
  Indexer(const Indexer&) = delete;
  Indexer& operator=(const Indexer&) = delete;
  ~Indexer();

  /// Commits what is ready and ends the thread. Calls that wait for it throw Stopping.
  /// Gives false if the thread hangs, as on a dead share; it may then still write.
  bool stop();

  std::shared_ptr<const View> view() const { return store_.view(); }
  void await_other_view(const View& known, std::chrono::duration<double> timeout) const {
    store_.await_other_view(known, timeout);
  }
  Feed& feed() const { return store_.feed(); }
  const std::filesystem::path& folder() const { return store_.folder(); }
  const Config& config() const { return config_; }
  const Exclusions& exclusions() const { return exclusions_; }

  /// Read this before view(): a file leaves the count only after it has entered the view.
  std::uint64_t pending() const { return pending_; }
  Activity activity() const;

  /// Runs `change` on the indexer's thread and passes on its exception, if any.
  void write(const std::function<void(Writer&)>& change);

  /// Returns once every change made before the call within `folders` is searchable. Meanwhile it
  /// calls `on_progress` with the files done and known of, which may throw to stop waiting.
  void settle(std::vector<std::string> folders,
              const std::function<void(std::uint64_t, std::uint64_t)>& on_progress,
              Until until = Until::kSearchable);

  /// Has the index repaired, unless it has been rewritten since damage was found in `generation`.
  void report_damage(std::uint64_t generation);

  /// Verifies all that is stored, and has it repaired. Gives what was damaged, if anything.
  std::string check(const std::function<void(std::uint64_t, std::uint64_t)>& on_progress);

 private:
  struct Waiter {
    std::vector<std::string> folders;
    Until until = Until::kSearchable;
    Epoch epoch = 0;
    std::exception_ptr failure;
    std::promise<void> settled;
  };

  void run();
  void turn(bool sleeps);
  void sleep();
  void run_changes();
  void repair();
  void renew_waiters();
  template <typename MakeError>
  void fail_waiters(MakeError make_error);
  void step();
  void stall(const std::exception& error);
  void report(bool commit_for_waiters);
  void wake();

  Config config_;
  Exclusions exclusions_;
  Store store_;
  Pipeline pipeline_;
  std::function<void()> check_running_;
  Upkeep upkeep_;
  std::vector<std::shared_ptr<Waiter>> waiters_;
  std::vector<std::string> preferred_;
  bool is_damaged_ = false;
  /// Why indexing has stopped for now, and when it is tried again.
  std::string stalled_by_;
  Clock::time_point retry_at_;
  Clock::duration retry_delay_{};
  Clock::time_point last_report_;

  FileDescriptor wakeup_;
  std::atomic<bool> is_stopping_ = false;
  std::atomic<std::uint64_t> pending_;
  /// Guards the three below.
  mutable std::mutex mutex_;
  std::deque<std::packaged_task<void()>> changes_;
  bool takes_changes_ = true;
  Activity activity_;
  std::future<void> ended_;
  std::thread thread_;
};

}  // namespace akind
