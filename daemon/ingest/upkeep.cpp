#include "daemon/ingest/upkeep.hpp"

#include <malloc.h>
#include <sys/timerfd.h>

#include <algorithm>

#include "daemon/ingest/importing.hpp"
#include "daemon/ingest/lookups_upkeep.hpp"

namespace akind {
namespace {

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
  for (FolderId id = 0; id < view.tree()->folders()->size(); ++id) {
    const Placement& placement = (*view.tree())[id];
    if ((*view.tree()->folders())[id].has_rows != 0 &&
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
      lookups_(std::make_unique<LookupsUpkeep>(store, pipeline)),
      opened_generation_(store.snapshot()->generation()),
      opened_rows_(store.snapshot()->files()) {}

Upkeep::~Upkeep() = default;

std::optional<Clock::time_point> Upkeep::next_due() const {
  return has_rows_to_verify() ? Clock::time_point() : lookups_->next_due();
}

void Upkeep::finish_lookups(bool verifies) {
  if (verifies) {
    lookups_->distrust();
  }
  lookups_->hurry();
  while (lookups_->is_due()) {
    on_progress_();
    lookups_->step();
  }
}

bool Upkeep::has_rows_to_verify() const {
  return pipeline_.is_idle() && store_.snapshot()->generation() == opened_generation_ &&
         verified_rows_ < opened_rows_;
}

bool Upkeep::lacks_imports() const {
  return store_.snapshot()->header().import_bytes != store_.imports().bytes();
}

void Upkeep::prepare() {
  if (store_.is_outdated()) {
    try {
      store_.compact(on_progress_);
    } catch (const std::system_error& error) {
      throw std::system_error(error.code(),
                              "cannot convert the index to this release's format, which takes room "
                              "for a second copy of it");
    }
    // The list of folders no longer speaks of imports.
    store_.set_roots({store_.roots().by_path});
  }
  if (verified_rows_ == 0) {
    verify_some(kRowsVerifiedFirst);
  }
  if (imports_level_at_ != store_.snapshot()->generation() && lacks_imports()) {
    // A compaction writes the log anew, from the index.
    must_erase_ |= !load_imports(store_, pipeline_.catalog(), on_progress_);
  }
  if (imports_level_at_ != store_.snapshot()->generation()) {
    remove_excluded_imports(store_, pipeline_.catalog());
  }
  imports_level_at_ = store_.snapshot()->generation();
}

void Upkeep::wake() {
  std::uint64_t rung = 0;
  std::ignore = read(alarm(), &rung, sizeof rung);
  tidied_.reset();
}

void Upkeep::run() {
  if (lookups_->is_due()) {
    lookups_->step();
  } else if (has_rows_to_verify()) {
    verify_some(kRowsVerifiedAStep);
  }

  const std::shared_ptr<const View> view = store_.view();
  if (tidied_.lock() == view) {
    return;
  }
  if (!pipeline_.has_found_all_moves()) {
    const Snapshot& snapshot = view->snapshot();
    if (std::exchange(counted_, view).lock() == view ||
        snapshot.files() < kDeadRowsInAStorm + 2 * snapshot.live().count()) {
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

void Upkeep::erase_now(AttributeSet erased) {
  must_erase_ = true;
  to_erase_ |= erased;
  pipeline_.commit();
  store_.compact(on_progress_, to_erase_);
  must_erase_ = false;
  to_erase_.reset();
  problem_.clear();
}

void Upkeep::expire_borrowed() {
  Roots roots = store_.roots();
  const bool any_ended = roots.expire(store_.date(), [&](const std::string& path) {
    return pipeline_.catalog().folders().find(path).has_value();
  });
  store_.set_roots(roots);
  if (any_ended) {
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
    // An import that the disk has replaced is no secret, and may wait like a deleted file.
    const Placement& placement = (*view->tree())[id];
    must_erase_ |= placement.scope == Scope::kNone && !placement.local;
    pipeline_.catalog().remove_all(id);
  }
  pipeline_.commit();
}

void Upkeep::compact_if_due() {
  const std::int64_t now = store_.date();
  must_erase_ |= pipeline_.catalog().asks_for_erasure;
  // A date in the future is from a clock that was wrong, and the trace may be of any age.
  const std::int64_t age = now - store_.oldest_trace().value_or(now);
  must_erase_ |= age >= kTraceSeconds || age < -kRetrySeconds;
  no_compaction_before_ = std::min(no_compaction_before_, now + kRetrySeconds);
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
    if (const DamagedRows damage = DamagedRows::find(snapshot, verified_rows_, end);
        !damage.empty()) {
      throw DamagedIndex(damage.describe(snapshot));
    }
    verified_rows_ = end;
  }
}

void Upkeep::set_alarm() {
  std::int64_t at = store_.roots().next_expiry().value_or(INT64_MAX);
  if (must_erase_) {
    at = std::min(at, no_compaction_before_);
  } else if (const auto trace = store_.oldest_trace()) {
    at = std::min(at, *trace + kTraceSeconds);
  }

  // A second late, since time() may lag behind the timer's clock.
  const std::int64_t wait = std::max<std::int64_t>(at - store_.date(), 0) + 1;
  const itimerspec when{{}, {at == INT64_MAX ? 0 : system_date() + wait, 0}};
  timerfd_settime(alarm(), TFD_TIMER_ABSTIME | (at == INT64_MAX ? 0 : TFD_TIMER_CANCEL_ON_SET),
                  &when, nullptr);
}

}  // namespace akind
