#include "daemon/ingest/pipeline.hpp"

#include <algorithm>

#include "daemon/ingest/crawler.hpp"
#include "daemon/paths.hpp"
#include "libsig/match/thread_pool.hpp"

namespace akind {
namespace {

using namespace std::chrono_literals;

// Short enough that the decoders do not run dry meanwhile.
constexpr auto kStep = 4ms;

// A commit costs two syncs. In a long run they come seldom; for a change that a user may be
// watching for they come at once, but not on each other's heels.
constexpr auto kLongestBetweenCommits = 1s;
constexpr auto kShortestBetweenCommits = 80ms;

// About 15 MB, which bounds the memory that a batch takes.
constexpr std::size_t kMostRowsInACommit = 4096;

// How long the first answer may wait for slow shares, which are hidden until they are crawled.
constexpr auto kProbeTime = 500ms;

enum Source : std::uint8_t { kWatcher, kPaths, kMounts };

unsigned workers_of(const Config& config) {
  return config.workers > 0 ? config.workers : sig::usable_cores();
}

}  // namespace

std::optional<Clock::time_point> earliest(
    std::initializer_list<std::optional<Clock::time_point>> times) {
  return *std::ranges::min_element(
      times, {}, [](auto time) { return time.value_or(Clock::time_point::max()); });
}

Pipeline::Pipeline(Store& store, const Config& config, const Exclusions& exclusions)
    : store_(store),
      config_(config),
      exclusions_(exclusions),
      watcher_(backlog_, exclusions),
      intake_(store, exclusions, backlog_, workers_of(config)) {}

std::vector<pollfd> Pipeline::sources(bool with_work) const {
  std::vector<pollfd> sources{{watcher_.descriptor(), POLLIN, 0},
                              {surroundings_.paths_descriptor(), POLLIN, 0},
                              {surroundings_.mounts_descriptor(), POLLPRI, 0}};
  if (with_work) {
    for (const int decoder : intake_.pool().descriptors()) {
      sources.push_back({decoder, POLLIN, 0});
    }
  }
  return sources;
}

std::optional<Clock::time_point> Pipeline::next_due() const {
  const bool takes_files = intake_.wants_more();
  if (backlog_.folders() > 0 || (takes_files && backlog_.has_found_files())) {
    return Clock::now();
  }
  return earliest({takes_files ? backlog_.next_due() : std::nullopt, intake_.pool().next_due(),
                   poll_due_, commit_due_});
}

void Pipeline::listen(std::span<const pollfd> sources) {
  if (sources[kWatcher].revents != 0) {
    watcher_.read();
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
  Catalog& rows = catalog();
  intake_.collect(rows);

  auto step_end = Clock::now() + kStep;
  for (auto now = Clock::now(); now < step_end && intake_.wants_more(); now = Clock::now()) {
    auto file = backlog_.take_hint(now);
    file = file ? std::move(file) : backlog_.take_file(preferred);
    if (!file) {
      break;
    }
    intake_.start(rows, std::move(file->first), file->second);
  }

  Crawler crawler(rows, store_.roots(), exclusions_, backlog_, watcher_, prober_);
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
  } else if (!poll_due_ && backlog_.folders() == 0 && !watcher_.polled().empty()) {
    poll_due_ = Clock::now() + config_.poll_interval;
  }

  schedule_commit();
  if (commit_due_ && Clock::now() >= *commit_due_) {
    commit();
  }
}

void Pipeline::schedule_commit() {
  const bool is_awaited = intake_.take_freshness() || is_idle();
  if (!catalog_->has_changes()) {
    return;
  }
  const auto now = Clock::now();
  const auto due = catalog_->new_rows() >= kMostRowsInACommit ? now
                   : is_awaited ? last_commit_ + kShortestBetweenCommits
                                : now + kLongestBetweenCommits;
  commit_due_ = earliest({commit_due_, due});
}

void Pipeline::commit() {
  if (has_catalog() && catalog_->has_changes()) {
    store_.commit(catalog_->batch());
    catalog_->committed(store_.snapshot());
    last_commit_ = Clock::now();
  }
  commit_due_.reset();
}

void Pipeline::commit_firmly() {
  commit();
  store_.commit(catalog().batch());
  catalog().committed(store_.snapshot());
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

bool Pipeline::holds(Epoch epoch, std::string_view folder) const {
  return intake_.holds(epoch, folder) || backlog_.holds(epoch, folder);
}

void Pipeline::hide_absent() {
  const std::shared_ptr<const View> view = store_.view();
  const Folders& folders = *view->tree->folders();
  const auto deadline = Clock::now() + kProbeTime;
  std::set<std::string, std::less<>> absent;
  for (FolderId id = 0; id < folders.size(); ++id) {
    const Placement& placement = (*view->tree)[id];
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

void Pipeline::restart() {
  intake_.abandon();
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
  if (!has_catalog()) {
    catalog_.reset();
    catalog_ = std::make_unique<Catalog>(store_.snapshot());
  }
  return *catalog_;
}

bool Pipeline::has_catalog() const {
  return catalog_ && catalog_->generation() == store_.snapshot()->generation();
}

bool Pipeline::has_found_all_moves() const {
  return backlog_.folders() == 0 && !backlog_.has_found_files() && !backlog_.has_closed_hints() &&
         intake_.under_way() == 0;
}

std::size_t Pipeline::pending() const {
  return backlog_.folders() + files_left() + (has_catalog() ? catalog_->new_rows() : 0);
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
  if (has_catalog()) {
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
