#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "libsig/match/copies/groups/keypoint_join.hpp"

namespace sig::copies {

struct JoinEntry {
  Keypoint keypoint;
  /// Its place among the join's items, and that one's picture.
  std::uint32_t item = 0;
  std::uint32_t picture = 0;
};

/// The entries in one bucket of a join's table, laid out to be scanned for near descriptors.
class JoinBucket {
 public:
  static constexpr std::size_t kNone = SIZE_MAX;

  /// The table is keyed on the bits in `mask`.
  JoinBucket(std::uint32_t mask, JoinLimits limits) : mask_(mask), limits_(limits) {}

  /// Holds those of `all` that are at `places` from now on.
  void assign(std::span<const JoinEntry> all, std::span<const std::uint32_t> places);
  std::span<const JoinEntry> entries() const { return entries_; }

  /// Whether two entries have one key, and are within the limits. That depends on them alone.
  bool are_near(std::size_t a, std::size_t b) const;
  /// The last entry before `end` that is near the one `at`, or kNone.
  std::size_t last_near(std::size_t at, std::size_t end) const;

 private:
  std::uint32_t mask_;
  JoinLimits limits_;
  std::vector<JoinEntry> entries_;
  /// Their descriptors again, after a vector's worth of padding.
  std::vector<std::uint32_t> codes_;
  std::vector<std::uint32_t> stables_;
  std::vector<std::uint32_t> extras_;
};

}  // namespace sig::copies
