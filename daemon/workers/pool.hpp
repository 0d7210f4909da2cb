#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <semaphore>
#include <thread>
#include <vector>

#include "daemon/workers/worker.hpp"

namespace akind {

/// One count of a semaphore, which is given back with this.
using Turn = std::unique_ptr<std::counting_semaphore<>, void (*)(std::counting_semaphore<>*)>;

inline Turn await_turn(std::counting_semaphore<>& turns) {
  turns.acquire();
  return {&turns, [](std::counting_semaphore<>* taken) { taken->release(); }};
}

/// All of the daemon's worker processes. They are started on demand, lent to one JobQueue at a
/// time, and ended after a pause. A process cannot rise in priority again, so each keeps the one
/// that it was started with. Any thread may call it.
class Pool {
 public:
  /// `cores` is how many should work at once on one task; 0 for all that there are.
  explicit Pool(unsigned cores = 0);
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool();

  unsigned cores() const { return cores_; }

  /// Throws if no process can be started.
  std::unique_ptr<Worker> take(Priority priority);
  /// For a worker that has no job left.
  void give_back(std::unique_ptr<Worker> worker);

  /// Bounds how many callers of one priority block on a worker at once.
  std::counting_semaphore<>& turns(Priority priority) {
    return turns_[static_cast<std::size_t>(priority)];
  }

  /// Ends the workers that are not lent, so that none keeps a deleted pack on the disk.
  void end_spares();

 private:
  struct Spare {
    std::unique_ptr<Worker> worker;
    Clock::time_point expiry;
  };

  void end_unused();

  Spawner spawner_;
  unsigned cores_;
  std::array<std::counting_semaphore<>, 4> turns_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Spare> spares_;
  /// Until when the thread below sleeps.
  Clock::time_point next_expiry_ = Clock::time_point::max();
  bool is_closing_ = false;
  std::thread closer_;
};

}  // namespace akind
