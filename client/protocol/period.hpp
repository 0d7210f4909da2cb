#pragma once

#include <cstdint>
#include <limits>
#include <string_view>

namespace akin {

/// From `begin` up to `end`, in seconds from 1970 by a wall clock, whatever its time zone.
struct Period {
  std::int64_t begin = std::numeric_limits<std::int64_t>::min();
  std::int64_t end = std::numeric_limits<std::int64_t>::max();

  bool operator==(const Period&) const = default;
  bool contains(std::int64_t time) const { return begin <= time && time < end; }
};

/// The year, month, day, minute or second that someone has typed: "2019", "2019-05", "7 May 2019",
/// "2019/5/7 14:30", "yesterday". Throws Error, which names the cause.
Period parse_period(std::string_view text);

/// From the start of `after` up to the start of `before`. Where that would be no time at all, since
/// `after` starts within `before`, it goes on to the end of `before`. An empty text sets no bound.
/// Throws Error.
Period period_between(std::string_view after, std::string_view before);

}  // namespace akin
