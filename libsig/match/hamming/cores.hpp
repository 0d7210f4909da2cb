#pragma once

#include <sched.h>

#include <algorithm>
#include <thread>

namespace sig {

/// How many cores this thread may run on. Unlike hardware_concurrency(), it heeds taskset and
/// cpusets.
inline unsigned usable_cores() {
  cpu_set_t allowed;
  const bool fits = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
  return fits ? CPU_COUNT(&allowed) : std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace sig
