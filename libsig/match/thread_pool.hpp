#pragma once

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <future>
#include <thread>
#include <vector>

namespace sig {

/// How many cores this thread may run on. Unlike hardware_concurrency(), it heeds taskset and
/// cpusets.
inline unsigned usable_cores() {
  cpu_set_t allowed;
  const bool fits = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
  return fits ? CPU_COUNT(&allowed) : std::max(1U, std::thread::hardware_concurrency());
}

/// How long work is run and watched.
struct ThreadPool {
  unsigned threads = usable_cores();
  /// Called often and from any of the threads, with how much is done and how much there is. May
  /// throw, to stop the work.
  std::function<void(std::size_t, std::size_t)> progress = [](std::size_t, std::size_t) {};

  /// A thread for each `rows_each` of `rows`, from one up to one a core.
  static ThreadPool for_rows(std::size_t rows, std::size_t rows_each) {
    const unsigned worthwhile = rows / rows_each;
    return {.threads = worthwhile > 1 ? std::min(usable_cores(), worthwhile) : 1};
  }

  /// Starts `work` on each number below `count`, in rising order. Once one has thrown no more are
  /// started, and the exception is passed on when the others have ended.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& work) const {
    std::atomic<std::size_t> next = 0;
    const auto take_turns = [&] {
      try {
        for (std::size_t at = next++; at < count; at = next++) {
          work(at);
        }
      } catch (...) {
        next = count;
        throw;
      }
    };

    std::vector<std::future<void>> others;
    for (std::size_t thread = 1; thread < threads && thread < count; ++thread) {
      others.push_back(std::async(std::launch::async, take_turns));
    }
    take_turns();
    for (std::future<void>& other : others) {
      other.get();
    }
  }
};

}  // namespace sig
