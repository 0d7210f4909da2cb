#pragma once

#include <future>
#include <utility>

namespace akind {

/// Lets the calling thread, and those it starts, have only the processor time that nothing else
/// wants, and the disk last. There is no way back, so never call it on a thread that answers
/// queries, or hold a lock afterwards that one may need.
void run_when_idle();

/// Puts the calling thread behind queries without letting it starve.
void yield_to_queries();

/// Counts as long work while it lives.
struct BackgroundWork {
  BackgroundWork();
  BackgroundWork(const BackgroundWork&) = delete;
  BackgroundWork& operator=(const BackgroundWork&) = delete;
  ~BackgroundWork();
};

/// Whether a request is doing long work, for which what nobody is waiting for should stand back.
bool has_background_work();

/// Runs long work on a thread of idle priority, and gives its result or its exception.
template <typename Work>
auto in_background(Work work) {
  const BackgroundWork counted;
  const auto demoted = [&] {
    run_when_idle();
    return work();
  };
  return std::async(std::launch::async, demoted).get();
}

}  // namespace akind
