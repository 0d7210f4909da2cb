#include "daemon/priority.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>

namespace akind {
namespace {

std::atomic<int> background_work;

// About a tenth of a core against a busy thread of normal priority.
constexpr int kYieldingNice = 10;

// From ioprio_set(2), whose header is not valid C++: the lowest level of the best-effort class.
// The idle class could starve indexing for good.
constexpr int kOfThread = 1;
constexpr int kLowestBestEffort = 2 << 13 | 7;

// Priorities are a courtesy: work goes on where the kernel refuses one.
void demote(int policy) {
  const sched_param unused{};
  sched_setscheduler(0, policy, &unused);
  syscall(SYS_ioprio_set, kOfThread, 0, kLowestBestEffort);
}

}  // namespace

void run_when_idle() {
  demote(SCHED_IDLE);
}

BackgroundWork::BackgroundWork() {
  ++background_work;
}

BackgroundWork::~BackgroundWork() {
  --background_work;
}

bool has_background_work() {
  return background_work > 0;
}

void yield_to_queries() {
  demote(SCHED_OTHER);
  setpriority(PRIO_PROCESS, gettid(), kYieldingNice);
}

}  // namespace akind
