#include "daemon/workers/job_queue.hpp"

#include <poll.h>

#include <algorithm>

#include "daemon/watch/shares.hpp"

namespace akind {
namespace {

using namespace std::chrono_literals;

// A file's load is its bytes, plus this for the work that even the smallest takes.
constexpr std::uint64_t kLoadOfAFile = 64 << 10;

// Some tens of milliseconds: enough to last through a commit, and little enough that a new photo
// does not queue for long. A worker always gets a second file, whatever their size, and one that
// runs the network no third.
constexpr std::uint64_t kLoadAhead = 4 << 20;

// A worker with this many files to decode is busy for longer than kRounds. Its replies are then
// collected in rounds, since waking for each would interrupt it for a twentieth of its time.
constexpr std::ptrdiff_t kWellStocked = 12;
constexpr auto kRounds = 4ms;

Reply no_answer() {
  return tl::unexpected(Failure{Fault::kUnreadable, "is on a share that does not answer"});
}

bool needs_silent_share(const JobFiles& files) {
  return std::ranges::any_of(files, [](int file) { return file >= 0 && is_silent(file); });
}

}  // namespace

bool JobQueue::Lane::is_well_stocked() const {
  const auto decodes = [](const Task& task) {
    return !std::holds_alternative<job::Digest>(task.job);
  };
  return std::ranges::count_if(tasks, decodes) >= kWellStocked;
}

bool JobQueue::wants_more() const {
  return lanes_.size() < width_ || std::ranges::any_of(lanes_, [&](const Lane& lane) {
           return lane.tasks.size() < 2 || (lane.load < kLoadAhead && !runs_network(priority_));
         });
}

void JobQueue::dispatch(Task task) {
  auto chosen = std::ranges::min_element(
      lanes_, {}, [](const Lane& lane) { return std::pair(lane.tasks.size() >= 2, lane.load); });
  if (lanes_.size() < width_) {
    chosen = lanes_.insert(lanes_.end(), {pool_.take(priority_)});
  }
  chosen->worker->send(task.job, task.files);
  chosen->load += kLoadOfAFile + task.bytes;
  chosen->tasks.push_back(std::move(task));
}

void JobQueue::collect() {
  std::vector<std::pair<Task, Reply>> finished;
  std::vector<Task> orphans;
  for (auto lane = lanes_.begin(); lane != lanes_.end();) {
    while (auto reply = lane->worker->receive()) {
      lane->load -= kLoadOfAFile + lane->tasks.front().bytes;
      finished.emplace_back(std::move(lane->tasks.front()), std::move(*reply));
      lane->tasks.pop_front();
    }

    const std::optional<Ending> ending = lane->worker->ending();
    if (ending && ending->attempts == 0) {
      throw std::runtime_error("cannot start a decoder: " + ending->verdict.reason);
    }
    if (lane->tasks.empty()) {
      if (!ending) {
        pool_.give_back(std::move(lane->worker));
      }
    } else if (Task& first = lane->tasks.front(); ending || needs_silent_share(first.files)) {
      if (ending && ending->is_standstill && std::ranges::count_if(first.files, blame_share) > 0) {
        finished.emplace_back(std::move(first), no_answer());
        lane->tasks.pop_front();
      } else if (ending && (first.attempts += ending->attempts) >= kMaxAttempts) {
        finished.emplace_back(std::move(first), tl::unexpected(ending->verdict));
        lane->tasks.pop_front();
      }
      std::ranges::move(std::exchange(lane->tasks, {}), std::back_inserter(orphans));
    }
    lane = lane->tasks.empty() ? lanes_.erase(lane) : std::next(lane);
  }

  for (Task& task : orphans) {
    if (needs_silent_share(task.files)) {
      finished.emplace_back(std::move(task), no_answer());
    } else {
      dispatch(std::move(task));
    }
  }
  for (const auto& [task, reply] : finished) {
    task.done(reply);
  }
}

std::vector<int> JobQueue::descriptors() const {
  std::vector<int> descriptors;
  for (const Lane& lane : lanes_) {
    if (!lane.is_well_stocked()) {
      descriptors.push_back(lane.worker->descriptor());
    }
  }
  return descriptors;
}

std::optional<Clock::time_point> JobQueue::next_due() const {
  if (lanes_.empty()) {
    return std::nullopt;
  }
  const bool goes_in_rounds = std::ranges::any_of(lanes_, &Lane::is_well_stocked);
  return Clock::now() + (goes_in_rounds ? kRounds : kProbeInterval);
}

void JobQueue::wait() const {
  std::vector<pollfd> sources;
  for (const Lane& lane : lanes_) {
    sources.push_back({lane.worker->descriptor(), POLLIN, 0});
  }
  poll(sources.data(), sources.size(), kProbeInterval.count());
}

}  // namespace akind
