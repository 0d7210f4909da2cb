#include "daemon/ingest/upkeep.hpp"

#include <malloc.h>
#include <sys/timerfd.h>

#include <algorithm>
#include <ctime>

#include "daemon/ingest/extractor.hpp"

namespace akind {
namespace {

constexpr std::int64_t kBorrowedSeconds = 24 * 3600;

// An hour short of the promised day, which leaves time to try again.
constexpr std::int64_t kTraceSeconds = 23 * 3600;
constexpr std::int64_t kRetrySeconds = 600;

// An index of ordinary size is verified before anything is added to it. The rest of a large one
// follows in steps of a few milliseconds.
constexpr std::size_t kRowsVerifiedFirst = 16'384;
constexpr std::size_t kRowsVerifiedAStep = 2048;

// While changes keep coming, dead rows may be the other halves of moves. They are given up only
// when they outnumber the living by this much.
constexpr std::size_t kDeadRowsInAStorm = 20'000;

/// The folders that still have rows, though they are gone or outside every root.
std::vector<FolderId> unwanted_in(const View& view) {
  std::vector<FolderId> ids;
  for (FolderId id = 0; id < view.tree->folders()->size(); ++id) {
    const Placement& placement = (*view.tree)[id];
    if ((*view.tree->folders())[id].has_rows != 0 &&
        (placement.scope == Scope::kNone || placement.presence == Presence::kGone)) {
      ids.push_back(id);
    }
  }
  return ids;
}

}  // namespace

Upkeep::Upkeep(Store& store, Pipeline& pipeline, std::function<void()> on_progress)
    : store_(store),
      pipeline_(pipeline),
      on_progress_(std::move(on_progress)),
      alarm_(checked(timerfd_create(CLOCK_REALTIME, TFD_NONBLOCK | TFD_CLOEXEC), "set a timer")),
      opened_generation_(store.snapshot()->generation()),
      opened_rows_(store.snapshot()->rows()) {}

bool Upkeep::has_more() const {
  return pipeline_.is_idle() && store_.snapshot()->generation() == opened_generation_ &&
         verified_rows_ < opened_rows_;
}

void Upkeep::prepare() {
  if (store_.is_outdated()) {
    if (store_.snapshot()->header().makers.extractor != extractor_version()) {
      store_.lose_imports();
    }
    store_.compact(on_progress_);
  }
  if (verified_rows_ == 0) {
    verify_some(kRowsVerifiedFirst);
  }
}

void Upkeep::run() {
  std::uint64_t rung = 0;
  if (alarm_at_ && std::time(nullptr) + 1 >= *alarm_at_ && read(alarm(), &rung, sizeof rung) > 0) {
    alarm_at_.reset();
    tidied_.reset();
  }
  if (has_more()) {
    verify_some(kRowsVerifiedAStep);
  }

  const std::shared_ptr<const View> view = store_.view();
  if (tidied_.lock() == view) {
    return;
  }
  if (!pipeline_.has_found_all_moves()) {
    const Snapshot& snapshot = *view->snapshot;
    if (std::exchange(counted_, view).lock() == view ||
        snapshot.rows() < kDeadRowsInAStorm + 2 * snapshot.live().count()) {
      return;
    }
  } else {
    expire_borrowed();
    sweep();
  }
  compact_if_due();
  set_alarm();
  tidied_ = store_.view();

  if (pipeline_.is_idle()) {
    malloc_trim(0);
  }
}

void Upkeep::erase_now() {
  must_erase_ = true;
  pipeline_.commit();
  store_.compact(on_progress_);
  must_erase_ = false;
  problem_.clear();
}

void Upkeep::expire_borrowed() {
  Roots roots = store_.roots();
  const std::int64_t now = std::time(nullptr);
  const auto is_over = [&](const auto& named) {
    const auto& [path, root] = named;
    return root.is_borrowed() &&
           (now >= root.last_used + kBorrowedSeconds || !pipeline_.catalog().folders().find(path));
  };
  if (std::erase_if(roots.by_path, is_over) > 0) {
    store_.set_roots(roots);
    pipeline_.roots_changed({});
    must_erase_ = true;
  }
}

void Upkeep::sweep() {
  if (unwanted_in(*store_.view()).empty()) {
    return;
  }

  // One of them may have been found again since the last commit.
  pipeline_.commit();
  const std::shared_ptr<const View> view = store_.view();
  for (const FolderId id : unwanted_in(*view)) {
    must_erase_ |= (*view->tree)[id].scope == Scope::kNone;
    pipeline_.catalog().remove_all(id);
  }
  pipeline_.commit();
}

void Upkeep::compact_if_due() {
  const std::int64_t now = std::time(nullptr);
  must_erase_ |= pipeline_.catalog().asks_for_erasure;
  must_erase_ |= now - kTraceSeconds >= store_.oldest_trace().value_or(now);
  if (now < no_compaction_before_ || !(must_erase_ || store_.is_wasteful())) {
    return;
  }

  // There may be room for a commit but not for a second copy of the index, so indexing goes on.
  pipeline_.commit();
  try {
    erase_now();
  } catch (const std::system_error& error) {
    problem_ = std::string(
                   "deleted pictures cannot be erased from the index yet, which takes room "
                   "for a second copy of it: ") +
               error.what();
    no_compaction_before_ = now + kRetrySeconds;
  }
}

void Upkeep::verify_some(std::size_t rows) {
  const Snapshot& snapshot = *store_.snapshot();
  if (snapshot.generation() == opened_generation_) {
    const std::size_t end = std::min(opened_rows_, verified_rows_ + rows);
    for (; verified_rows_ < end; ++verified_rows_) {
      snapshot.verify(verified_rows_);
    }
  }
}

void Upkeep::set_alarm() {
  std::int64_t at = INT64_MAX;
  if (must_erase_) {
    at = no_compaction_before_;
  } else if (const auto trace = store_.oldest_trace()) {
    at = *trace + kTraceSeconds;
  }
  for (const auto& [path, root] : store_.roots().by_path) {
    at = root.is_borrowed() ? std::min(at, root.last_used + kBorrowedSeconds) : at;
  }

  // A second late, since time() may lag behind the timer's clock.
  alarm_at_ = at == INT64_MAX ? std::nullopt : std::optional(std::max(at, std::time(nullptr)) + 1);
  const itimerspec when{{}, {alarm_at_.value_or(0), 0}};
  timerfd_settime(alarm(), TFD_TIMER_ABSTIME, &when, nullptr);
}

}  // namespace akind
