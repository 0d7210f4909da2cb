#include "daemon/ingest/background_pass.hpp"

#include <set>

#include "daemon/priority.hpp"
#include "daemon/watch/power.hpp"

namespace akind {
namespace {

using namespace std::chrono_literals;

// Reading a battery's state can take a laptop's controller tens of milliseconds.
constexpr Clock::duration kBatteryInterval = 20s;

// A long request does not say when it ends.
constexpr Clock::duration kRequestInterval = 500ms;

// The pace is told from this many files, and goes by the last few times that many.
constexpr double kFewestForAPace = 8;
constexpr double kMostForAPace = 400;

// A few milliseconds' worth of the files that need no worker.
constexpr int kStartsAStep = 64;

}  // namespace

BackgroundPass::BackgroundPass(const Store& store, Catalog& catalog, Pool& pool)
    : queue_(pool, Priority::kIdleNetwork, pool.cores()),
      filler_(store, catalog, queue_, Filler::Duty::kDeferred) {}

void BackgroundPass::prefer(std::span<const std::string> folders) {
  preferred_.assign(folders.begin(), folders.end());
  choose_first();
  plan();
}

void BackgroundPass::set_awaited(std::vector<std::string> folders) {
  if (folders != awaited_) {
    awaited_ = std::move(folders);
    choose_first();
  }
}

void BackgroundPass::choose_first() {
  std::set<std::string> first(awaited_.begin(), awaited_.end());
  first.erase("/");
  first.insert(preferred_.begin(), preferred_.end());
  first_.assign(first.begin(), first.end());
}

void BackgroundPass::plan() {
  filler_.plan(first_);
}

void BackgroundPass::work(bool is_quiet) {
  queue_.collect();
  plan();
  if (filler_.has_next() && Clock::now() >= battery_due_) {
    is_on_battery_ = is_on_battery();
    battery_due_ = Clock::now() + kBatteryInterval;
  }

  for (int starts = 0; is_quiet && !delay() && starts < kStartsAStep; ++starts) {
    if (filler_.has_next() && queue_.wants_more()) {
      filler_.start_next();
    }
  }
  measure_pace();
}

void BackgroundPass::pause() {
  queue_.clear();
  filler_.abandon();
  running_since_.reset();
}

std::optional<Clock::duration> BackgroundPass::delay() const {
  if (!awaited_.empty()) {
    return std::nullopt;
  }
  return is_on_battery_          ? std::optional(kBatteryInterval)
         : has_background_work() ? std::optional(kRequestInterval)
                                 : std::nullopt;
}

std::optional<Clock::time_point> BackgroundPass::next_due(bool is_quiet) const {
  if (!is_quiet || !filler_.has_next() || !queue_.wants_more()) {
    return queue_.next_due();
  }
  return earliest({queue_.next_due(), Clock::now() + delay().value_or(0s)});
}

void BackgroundPass::measure_pace() {
  const auto now = Clock::now();
  time_run_ += now - running_since_.value_or(now);
  files_run_ += filler_.read() - std::exchange(files_counted_, filler_.read());
  running_since_ = queue_.is_idle() ? std::nullopt : std::optional(now);
  if (files_run_ > kMostForAPace) {
    time_run_ /= 2;
    files_run_ /= 2;
  }
}

PassStatus BackgroundPass::status() const {
  PassStatus status{filler_.pending(),
                    {},
                    filler_.has_next() && is_on_battery_ && awaited_.empty(),
                    filler_.problem()};
  if (files_run_ >= kFewestForAPace) {
    status.pace = std::chrono::duration_cast<Clock::duration>(time_run_ / files_run_);
  }
  return status;
}

}  // namespace akind
