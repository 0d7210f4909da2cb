#include "daemon/ingest/indexer.hpp"

#include <fmt/format.h>
#include <sys/eventfd.h>

#include <algorithm>

#include "daemon/paths.hpp"
#include "daemon/priority.hpp"

namespace akind {
namespace {

using namespace std::chrono_literals;

// After a failure, such as a full disk, the pause before the next try doubles between these.
constexpr Clock::duration kFirstRetry = 500ms;
constexpr Clock::duration kSlowestRetry = 8s;

// Ample for a last commit. Exiting without it loses nothing that a query has seen.
constexpr auto kStopPatience = 10s;

// How often a busy indexer looks whether a waiter is served, and how often a waiter says so.
constexpr auto kReportInterval = 20ms;
constexpr auto kProgressInterval = 100ms;

// A few milliseconds' worth.
constexpr std::size_t kFilesCheckedAStep = 4096;

std::vector<std::string> polled_roots(const Watcher& watcher, const Roots& roots) {
  std::vector<std::string> found;
  for (const auto& [path, root] : roots.by_path) {
    if (watcher.polled().contains(path) || !below(watcher.polled(), path).empty()) {
      found.push_back(path);
    }
  }
  return found;
}

}  // namespace

Indexer::Indexer(Disk& disk, const std::filesystem::path& folder, Pool& pool, Config config,
                 const Attributes& attributes, Calendar calendar)
    : config_(std::move(config)),
      exclusions_(config_.exclude),
      store_(disk, folder, exclusions_, attributes, std::move(calendar)),
      pipeline_(store_, pool, config_),
      check_running_([this] {
        if (is_stopping_) {
          throw Stopping();
        }
      }),
      upkeep_(store_, pipeline_, check_running_),
      wakeup_(checked(eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC), "start indexing")) {
  pipeline_.restart();
  pipeline_.hide_absent();
  pipeline_.plan({});
  report(false);

  std::packaged_task<void()> life([this] { run(); });
  ended_ = life.get_future();
  thread_ = std::thread(std::move(life));
}

Indexer::~Indexer() {
  if (!stop()) {
    thread_.join();
  }
}

bool Indexer::stop() {
  is_stopping_ = true;
  wake();
  if (thread_.joinable() && ended_.wait_for(kStopPatience) == std::future_status::ready) {
    thread_.join();
  }
  return !thread_.joinable();
}

Activity Indexer::activity() const {
  const std::lock_guard lock(mutex_);
  return activity_;
}

void Indexer::write(const std::function<void(Writer&)>& change) {
  // Not left in the task, so that the exception ends on this thread, which reads it.
  std::exception_ptr failure;
  std::packaged_task<void()> task([&] {
    try {
      check_running_();
      Writer writer{store_, pipeline_, upkeep_, check_running_};
      change(writer);
      report(false);
    } catch (...) {
      failure = std::current_exception();
    }
  });
  std::future<void> done = task.get_future();
  {
    const std::lock_guard lock(mutex_);
    if (!takes_changes_) {
      throw Stopping();
    }
    changes_.push_back(std::move(task));
  }
  wake();
  done.wait();
  if (failure) {
    std::rethrow_exception(failure);
  }
}

void Indexer::settle(std::vector<std::string> folders,
                     const std::function<void(std::uint64_t, std::uint64_t)>& on_progress,
                     Until until) {
  const auto waiter = std::make_shared<Waiter>();
  waiter->until = until;
  waiter->folders = std::move(folders);
  std::future<void> settled = waiter->settled.get_future();
  write([&](Writer& /*writer*/) {
    waiter->epoch = pipeline_.catch_up(waiter->folders);
    waiters_.push_back(waiter);
    retry_at_ = {};
  });

  std::uint64_t done = 0;
  for (Activity before = activity();
       settled.wait_for(kProgressInterval) != std::future_status::ready;) {
    const Activity now = activity();
    done += now.files_done - std::exchange(before, now).files_done;
    on_progress(done, done + now.files_left);
  }
  if (waiter->failure) {
    std::rethrow_exception(std::exchange(waiter->failure, nullptr));
  }
}

void Indexer::report_damage(std::uint64_t generation) {
  write([&](Writer& /*writer*/) {
    if (generation == store_.snapshot()->generation()) {
      is_damaged_ = true;
      repair();
    }
  });
}

std::string Indexer::check(const std::function<void(std::uint64_t, std::uint64_t)>& on_progress) {
  std::shared_ptr<const Snapshot> snapshot;
  bool is_sound = true;
  write([&](Writer& /*writer*/) {
    snapshot = store_.snapshot();
    is_sound = !store_.verify_header();
  });
  in_background([&] {
    for (std::size_t first = 0; is_sound && first < snapshot->files();
         first += kFilesCheckedAStep) {
      on_progress(first, snapshot->files());
      is_sound = DamagedRows::find(*snapshot, first, first + kFilesCheckedAStep).empty();
    }
  });
  if (!is_sound) {
    report_damage(snapshot->generation());
  }

  // Damage that the daemon found by itself, as on starting for this very request, counts too.
  std::string damage;
  write([&](Writer& /*writer*/) {
    damage = store_.take_unreported_damage();
    if (!store_.imports().read([&](std::string_view) { check_running_(); })) {
      damage = damage.empty() ? "its list of imports was damaged" : damage;
      upkeep_.prepare();
      upkeep_.erase_now();
    }
    upkeep_.finish_lookups(/*verifies=*/true);
  });
  return damage;
}

template <typename MakeError>
void Indexer::fail_waiters(MakeError make_error) {
  for (const auto& waiter : std::exchange(waiters_, {})) {
    waiter->failure = std::make_exception_ptr(make_error());
    waiter->settled.set_value();
  }
}

void Indexer::run() {
  yield_to_queries();
  try {
    for (bool is_first = true; !is_stopping_; is_first = false) {
      turn(!is_first);
    }
  } catch (const std::exception& error) {
    // Even pausing has failed. A daemon without an indexer would leave its clients waiting.
    fmt::print(stderr, "akind: {}\n", error.what());
    std::_Exit(kPassingFailure);
  }

  {
    const std::lock_guard lock(mutex_);
    takes_changes_ = false;
  }
  run_changes();
  fail_waiters([] { return Stopping(); });
  pipeline_.pause();
  try {
    pipeline_.commit();
  } catch (const std::exception& error) {
    fmt::print(stderr, "akind: {}; the next start will read those files again\n", error.what());
  }
}

void Indexer::turn(bool sleeps) {
  try {
    if (sleeps) {
      sleep();
    }
    run_changes();
    if (stalled_by_.empty() || Clock::now() >= retry_at_) {
      step();
    } else {
      pipeline_.hide_absent();
    }
  } catch (const DamagedIndex&) {
    is_damaged_ = true;
  } catch (const Stopping&) {
    // The loop ends by itself.
  } catch (const std::exception& error) {
    stall(error);
  }
}

void Indexer::sleep() {
  const bool is_stalled = !stalled_by_.empty();
  std::vector<pollfd> sources = pipeline_.sources(!is_stalled);
  sources.push_back({is_stalled ? -1 : upkeep_.alarm(), POLLIN, 0});
  sources.push_back({wakeup_.get(), POLLIN, 0});

  const auto now = Clock::now();
  std::optional<Clock::time_point> due = earliest({pipeline_.next_due(), upkeep_.next_due()});
  if (is_stalled || is_damaged_) {
    due = is_stalled ? retry_at_ : now;
  } else if (!waiters_.empty()) {
    due = earliest({due, last_report_ + kReportInterval});
  }
  const auto wait =
      std::chrono::ceil<std::chrono::milliseconds>(std::max(due.value_or(now), now) - now);
  poll(sources.data(), sources.size(), due ? static_cast<int>(wait.count()) : -1);

  if (eventfd_t ignored = 0; sources.back().revents != 0) {
    eventfd_read(wakeup_.get(), &ignored);
  }
  if (sources[sources.size() - 2].revents != 0) {
    upkeep_.wake();
  }
  pipeline_.listen(sources);
}

void Indexer::run_changes() {
  std::unique_lock lock(mutex_);
  auto changes = std::exchange(changes_, {});
  lock.unlock();
  for (auto& change : changes) {
    change();
  }
}

void Indexer::repair() {
  pipeline_.restart();
  pending_ = pipeline_.pending() + 1;
  store_.repair(check_running_);
  is_damaged_ = false;
  renew_waiters();
}

/// After a restart, whoever waits must wait for the new crawl too.
void Indexer::renew_waiters() {
  for (const auto& waiter : waiters_) {
    waiter->epoch = pipeline_.catch_up({});
  }
}

void Indexer::step() {
  if (is_damaged_) {
    repair();
  }
  upkeep_.prepare();
  if (!stalled_by_.empty()) {
    pipeline_.commit();
    pipeline_.restart();
    stalled_by_.clear();
    renew_waiters();
  }

  pipeline_.work(preferred_);
  // What that found missing may have been moved, which the events will tell.
  pipeline_.listen_now();
  upkeep_.run();
  pipeline_.plan(preferred_);
  if (pipeline_.is_idle() || Clock::now() >= last_report_ + kReportInterval) {
    report(true);
  }
  pending_ = pipeline_.pending();
}

void Indexer::stall(const std::exception& error) {
  const bool again = Clock::now() < retry_at_ + kSlowestRetry;
  retry_delay_ = again ? std::clamp(2 * retry_delay_, kFirstRetry, kSlowestRetry) : kFirstRetry;
  retry_at_ = Clock::now() + retry_delay_;
  // The next turn hides what is absent. That may fail in the same way, so it is asked for only
  // once.
  if (stalled_by_.empty()) {
    wake();
  }
  stalled_by_ = fmt::format("indexing is paused, and will resume by itself: {}", error.what());
  pipeline_.pause();
  report(false);
  fail_waiters([&] { return Stalled(stalled_by_); });
}

void Indexer::report(bool commit_for_waiters) {
  // A waiter that only this list holds has been given up.
  std::erase_if(waiters_, [](const auto& waiter) { return waiter.use_count() == 1; });
  const auto must_wait = [&](const auto& waiter) {
    return !commit_for_waiters || pipeline_.holds(waiter->epoch, waiter->folders) ||
           (waiter->until == Until::kComplete &&
            pipeline_.background_pass().holds(waiter->folders));
  };
  if (!std::ranges::all_of(waiters_, must_wait)) {
    pipeline_.commit();
    upkeep_.run();
    upkeep_.finish_lookups();
    // What has just come into view may lack attributes.
    pipeline_.plan(preferred_);
  }
  const auto served = boost::make_iterator_range(
      std::partition(waiters_.begin(), waiters_.end(), must_wait), waiters_.end());

  Activity activity{pipeline_.decoded(),
                    pipeline_.files_done(),
                    pipeline_.files_left(),
                    pipeline_.watcher().links_passed_over(),
                    polled_roots(pipeline_.watcher(), store_.roots()),
                    store_.problems(),
                    pipeline_.background_pass().status()};
  for (const std::string& problem : {stalled_by_, upkeep_.problem(), pipeline_.watcher().problem(),
                                     activity.background_pass.problem}) {
    if (!problem.empty()) {
      activity.problems.push_back(problem);
    }
  }
  {
    const std::lock_guard lock(mutex_);
    std::swap(activity_, activity);
  }
  pending_ = std::max<std::size_t>(pipeline_.pending(),
                                   stalled_by_.empty() && !upkeep_.is_behind() ? 0 : 1);
  last_report_ = Clock::now();

  for (const auto& waiter : served) {
    waiter->settled.set_value();
  }
  waiters_.erase(served.begin(), served.end());
  preferred_.clear();
  std::vector<std::string> awaited_in_full;
  for (const auto& waiter : waiters_) {
    std::ranges::copy_if(waiter->folders, std::back_inserter(preferred_),
                         [](const std::string& folder) { return folder != "/"; });
    if (waiter->until == Until::kComplete) {
      std::ranges::copy(waiter->folders, std::back_inserter(awaited_in_full));
    }
  }
  pipeline_.background_pass().set_awaited(std::move(awaited_in_full));
}

void Indexer::wake() {
  eventfd_write(wakeup_.get(), 1);
}

}  // namespace akind
