#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <ctime>
#include <functional>
#include <optional>

namespace akind {

/// For pauses and deadlines.
using Clock = std::chrono::steady_clock;

/// Tells the date, in seconds since 1970, for what is kept over days. It may jump either way.
using Calendar = std::function<std::int64_t()>;

inline std::int64_t system_date() {
  return std::time(nullptr);
}

/// The earliest of some times that may be unset.
inline std::optional<Clock::time_point> earliest(
    std::initializer_list<std::optional<Clock::time_point>> times) {
  return *std::ranges::min_element(
      times, {}, [](auto time) { return time.value_or(Clock::time_point::max()); });
}

}  // namespace akind
