#pragma once

#include <chrono>
#include <functional>
#include <mutex>

#include "daemon/clock.hpp"

namespace akind {

/// Has long work saved now and then, so that a kill costs only the last few seconds of it.
class Checkpoints {
 public:
  explicit Checkpoints(std::function<void()> save) : save_(std::move(save)) {}

  /// Runs `work`, which calls pass() often, and saves when that ends, in whatever way.
  void run(const std::function<void()>& work) {
    try {
      work();
    } catch (...) {
      save_();
      throw;
    }
    save_();
  }

  /// Saves if that is due. Any thread may call it.
  void pass() {
    if (const std::unique_lock lock(mutex_, std::try_to_lock); lock && Clock::now() >= due_) {
      const Clock::time_point start = Clock::now();
      save_();
      due_ = Clock::now() +
             std::max<Clock::duration>(kInterval, kWorkPerSave * (Clock::now() - start));
    }
  }

 private:
  static constexpr std::chrono::seconds kInterval{2};
  /// However much there is to save, that takes no more than a fiftieth of the time.
  static constexpr int kWorkPerSave = 50;

  std::function<void()> save_;
  std::mutex mutex_;
  Clock::time_point due_ = Clock::now() + kInterval;
};

}  // namespace akind
