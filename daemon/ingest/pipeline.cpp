#include "daemon/ingest/pipeline.hpp"

#include <algorithm>

#include "daemon/ingest/crawler.hpp"
#include "daemon/paths.hpp"

namespace akind {
namespace {

using namespace std::chrono_literals;

// After an event, the next ones gather for so long. Waking for each would take half the time of
// following a large copy or deletion.
constexpr auto kEventsGather = 2ms;

// Short enough that the workers do not run dry meanwhile.
constexpr auto kStep = 4ms;

// A commit costs two syncs. In a long run they come seldom; for a change that a user may be
// watching for they come at once, but not on each other's heels.
constexpr auto kLongestBetweenCommits = 1s;
constexpr auto kShortestBetweenCommits = 80ms;
// A commit also takes time for every folder. So in a run of deletions they come this much further
// apart for each, or `rm -rf` would cost the square of its folders.
constexpr auto kBetweenDeletionsPerFolder = 40us;

// How long the first answer may wait for slow shares, which are hidden until they are crawled.
constexpr auto kProbeTime = 500ms;

/// Places in the list that sources() gives.
enum PollSlot : std::uint8_t { kWatcher, kPaths, kMounts };

}  // namespace

Pipeline::Pipeline(Store& store, Pool& pool, const Config& config)
    : store_(store),
      config_(config),
      exclusions_(store.exclusions()),
      watcher_(backlog_, exclusions_),
      catalog_(store),
      queue_(pool, Priority::kIdle, pool.cores()),
      intake_(store, catalog_, backlog_, watcher_, queue_),
      filler_(store, catalog_, queue_, Filler::Duty::kAwaited),
      background_pass_(store, catalog_, pool) {}

std::vector<pollfd> Pipeline::sources(bool with_work) const {
  std::vector<pollfd> sources{{with_work && events_due_ ? -1 : watcher_.descriptor(), POLLIN, 0},
                              {surroundings_.paths_descriptor(), POLLIN, 0},
                              {surroundings_.mounts_descriptor(), POLLPRI, 0}};
  if (with_work) {
    for (const auto& workers : {queue_.descriptors(), background_pass_.descriptors()}) {
      for (const int worker : workers) {
        sources.push_back({worker, POLLIN, 0});
      }
    }
  }
  return sources;
}

std::optional<Clock::time_point> Pipeline::next_due() const {
  const bool takes_files = intake_.wants_more();
  if (backlog_.folders() > 0 ||
      (takes_files && (backlog_.has_found_files() || filler_.has_next()))) {
    return Clock::now();
  }
  return earliest({takes_files ? backlog_.next_due() : std::nullopt, queue_.next_due(),
                   background_pass_.next_due(is_quiet()), poll_due_, commit_due_, events_due_});
}

void Pipeline::listen(std::span<const pollfd> sources) {
  if (sources[kWatcher].revents != 0) {
    watcher_.read();
    events_due_ = Clock::now() + kEventsGather;
  } else if (events_due_ && Clock::now() >= *events_due_) {
    events_due_.reset();
  }
  if (sources[kPaths].revents != 0 && surroundings_.paths_changed()) {
    check_roots();
  }
  if (sources[kMounts].revents != 0) {
    check_mounts();
  }
}

void Pipeline::listen_now() {
  std::vector<pollfd> ready = sources(false);
  poll(ready.data(), ready.size(), 0);
  listen(ready);
}

void Pipeline::work(std::span<const std::string> preferred) {
  catalog_.load();
  filler_.plan(preferred);
  queue_.collect();

  auto step_end = Clock::now() + kStep;
  while (Clock::now() < step_end && intake_.wants_more() && start_next_file(preferred)) {
  }

  Crawler crawler(catalog_, store_.roots(), exclusions_, backlog_, watcher_, prober_);
  const bool crawls = backlog_.folders() > 0;
  for (step_end = Clock::now() + kStep; backlog_.folders() > 0 && Clock::now() < step_end;) {
    const auto folder = backlog_.take_folder(preferred);
    crawler.look(folder->first, folder->second);
  }
  if (crawls && backlog_.folders() == 0 && absent_roots() != awaited_roots_) {
    check_roots();
  }

  if (backlog_.folders() == 0 && store_.hides_any()) {
    commit();
    store_.hide({});
  }

  // Timed from the end of a round, so that a slow share is not listed without a pause.
  if (poll_due_ && Clock::now() >= *poll_due_) {
    poll_due_.reset();
    check_roots();
    watcher_.poll("/");
  } else if (!poll_due_ && backlog_.folders() == 0 && watcher_.polls_any()) {
    poll_due_ = Clock::now() + config_.poll_interval;
  }

  background_pass_.work(is_quiet());
  schedule_commit();
  if (commit_due_ && Clock::now() >= *commit_due_) {
    commit();
  }
}

void Pipeline::plan(std::span<const std::string> preferred) {
  filler_.plan(preferred);
  background_pass_.plan();
}

/// A file that is still being written does not count, as that may go on for hours.
bool Pipeline::is_quiet() const {
  return has_found_all_moves() && filler_.is_idle();
}

/// A file that has just changed, then what someone is waiting for, then the rest.
bool Pipeline::start_next_file(std::span<const std::string> preferred) {
  auto file = backlog_.take_hint(Clock::now());
  file = file || filler_.is_urgent() ? std::move(file) : backlog_.take_file(preferred);
  if (file) {
    intake_.start(std::move(file->first), file->second);
  } else if (filler_.has_next()) {
    filler_.start_next();
  } else {
    return false;
  }
  return true;
}

void Pipeline::schedule_commit() {
  const bool is_last = is_idle() && filler_.is_idle() &&
                       (background_pass_.is_idle() || catalog_.has_changes(deferred()));
  const bool is_awaited = intake_.take_freshness() || is_last;
  if (!catalog_.has_changes()) {
    return;
  }
  const auto now = Clock::now();
  const auto shortest = std::clamp<Clock::duration>(
      catalog_.adds_files() ? 0us : kBetweenDeletionsPerFolder * std::ssize(catalog_.folders()),
      kShortestBetweenCommits, kLongestBetweenCommits);
  const auto due = catalog_.uncommitted() >= kMostRowsInACommit ? now
                   : is_awaited                                 ? last_commit_ + shortest
                                                                : now + kLongestBetweenCommits;
  commit_due_ = earliest({commit_due_, due});
}

void Pipeline::commit() {
  if (catalog_.has_changes()) {
    catalog_.commit();
    last_commit_ = Clock::now();
  }
  commit_due_.reset();
}

Epoch Pipeline::catch_up(std::span<const std::string> folders) {
  listen_now();
  for (const std::string& folder : folders) {
    watcher_.poll(folder);
  }
  // A share that comes back to life says nothing.
  for (const std::string& root : awaited_roots_) {
    crawl(root);
  }
  return backlog_.end_epoch();
}

bool Pipeline::holds(Epoch epoch, std::span<const std::string> folders) const {
  const auto has_work = [&](const std::string& folder) {
    return intake_.holds(epoch, folder) || backlog_.holds(epoch, folder);
  };
  // From the last, since they are served from the first.
  return std::any_of(folders.rbegin(), folders.rend(), has_work) || filler_.holds(folders);
}

void Pipeline::hide_absent() {
  const std::shared_ptr<const View> view = store_.view();
  const Folders& folders = *view->tree()->folders();
  const auto deadline = Clock::now() + kProbeTime;
  std::set<std::string, std::less<>> absent;
  for (FolderId id = 0; id < folders.size(); ++id) {
    const Placement& placement = (*view->tree())[id];
    const bool is_crawled =
        placement.scope == Scope::kWatched || placement.scope == Scope::kBorrowed;
    if (is_crawled && placement.presence == Presence::kPresent &&
        (placement.is_root || folders[id].is_mount != 0)) {
      const std::string path = path_of(folders, id);
      const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
      if (prober_.identity_at(path, std::max(left, kProbeTime / 10)) != folders[id].identity) {
        absent.insert(path);
      }
    }
  }
  store_.hide(std::move(absent));
}

void Pipeline::pause() {
  queue_.clear();
  intake_.abandon();
  filler_.abandon();
  background_pass_.pause();
}

void Pipeline::restart() {
  pause();
  roots_changed(store_.roots().paths());
}

void Pipeline::roots_changed(std::span<const std::string> added) {
  watcher_.forget_outside(store_.roots());
  surroundings_.guard(store_.roots().paths());
  std::erase_if(awaited_roots_,
                [&](const auto& root) { return !store_.roots().by_path.contains(root); });
  for (const std::string& root : added) {
    crawl(root);
  }
}

Catalog& Pipeline::catalog() {
  catalog_.load();
  return catalog_;
}

bool Pipeline::has_found_all_moves() const {
  return backlog_.folders() == 0 && !backlog_.has_found_files() && !backlog_.has_closed_hints() &&
         intake_.under_way() == 0;
}

std::size_t Pipeline::pending() const {
  return backlog_.folders() + files_left() + catalog_.uncommitted(deferred());
}

std::vector<std::string> Pipeline::absent_roots() {
  std::vector<std::string> absent;
  for (const auto& [path, root] : store_.roots().by_path) {
    if (!catalog().folders().find(path)) {
      absent.push_back(path);
    }
  }
  return absent;
}

void Pipeline::check_roots() {
  roots_changed({});
  if (catalog_.is_loaded()) {
    awaited_roots_ = absent_roots();
  }
  // The crawler goes all the way down by itself where a root is not the folder that it was.
  for (const auto& [path, root] : store_.roots().by_path) {
    backlog_.add_folder(path, {backlog_.epoch(), Descent::kUnwatched});
  }
}

void Pipeline::check_mounts() {
  for (const std::string& place : surroundings_.changed_mounts()) {
    if (store_.roots().covering(place, exclusions_) != nullptr) {
      crawl(place);
    }
    if (store_.roots().by_path.contains(place) || !below(store_.roots().by_path, place).empty()) {
      check_roots();
    }
  }
}

}  // namespace akind
