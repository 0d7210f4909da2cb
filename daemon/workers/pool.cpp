#include "daemon/workers/pool.hpp"

#include "libsig/match/thread_pool.hpp"

namespace akind {
namespace {

using namespace std::chrono_literals;

// Long enough for a script or a window that sends one picture after another.
constexpr auto kInteractiveLinger = 2s;
// Long enough to look through one answer before typing other words.
constexpr auto kNetworkLinger = 45s;
// Bridges the gaps between the files of a slow copy.
constexpr auto kIdleLinger = 500ms;

// More than the cores, so that a few slow files leave room for the quick ones.
constexpr unsigned kTurnsBeyondCores = 4;

}  // namespace

Pool::Pool(unsigned cores)
    : cores_(cores > 0 ? cores : sig::usable_cores()),
      turns_{std::counting_semaphore<>(sig::usable_cores() + kTurnsBeyondCores),
             std::counting_semaphore<>(cores_), std::counting_semaphore<>(cores_),
             std::counting_semaphore<>(cores_)},
      closer_([this] { end_unused(); }) {}

Pool::~Pool() {
  {
    const std::lock_guard lock(mutex_);
    is_closing_ = true;
  }
  changed_.notify_one();
  closer_.join();
}

std::unique_ptr<Worker> Pool::take(Priority priority) {
  {
    const std::lock_guard lock(mutex_);
    for (auto spare = spares_.end(); spare != spares_.begin();) {
      if ((--spare)->worker->priority() == priority) {
        std::unique_ptr<Worker> worker = std::move(spare->worker);
        spares_.erase(spare);
        return worker;
      }
    }
  }
  return std::make_unique<Worker>(spawner_, priority);
}

void Pool::give_back(std::unique_ptr<Worker> worker) {
  const Priority priority = worker->priority();
  const Clock::time_point expiry = Clock::now() + (is_idle(priority)        ? kIdleLinger
                                                   : runs_network(priority) ? kNetworkLinger
                                                                            : kInteractiveLinger);
  const std::lock_guard lock(mutex_);
  spares_.push_back({std::move(worker), expiry});
  if (expiry < next_expiry_) {
    changed_.notify_one();
  }
}

void Pool::end_spares() {
  std::vector<Spare> ended;
  const std::lock_guard lock(mutex_);
  ended.swap(spares_);
}

void Pool::end_unused() {
  std::unique_lock lock(mutex_);
  while (!is_closing_) {
    const auto first = std::ranges::min_element(spares_, {}, &Spare::expiry);
    next_expiry_ = first == spares_.end() ? Clock::time_point::max() : first->expiry;
    if (first == spares_.end()) {
      changed_.wait(lock);
    } else if (Clock::now() < next_expiry_) {
      changed_.wait_until(lock, Clock::time_point(next_expiry_));
    } else {
      // A process of idle priority may take long to end, and nobody should wait for that.
      std::unique_ptr<Worker> unused = std::move(first->worker);
      spares_.erase(first);
      lock.unlock();
      unused.reset();
      lock.lock();
    }
  }
}

}  // namespace akind
