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
  /// Straightening by 8° moves a keypoint by up to so many 256ths, and changes its size by so much.
  static constexpr int kMostShift = 28;
  static constexpr int kMostGrowth = 24;
  static constexpr std::size_t kPadding = 8;

  /// The entries' keypoints again, after kPadding words that mean nothing.
  struct Columns {
    std::vector<std::uint32_t> codes;
    std::vector<std::uint32_t> stables;
    std::vector<std::uint32_t> extras;
    /// A byte each for x, y, size and orientation.
    std::vector<std::uint32_t> places;
  };

  /// The table is keyed on the bits in `mask`.
  JoinBucket(std::uint32_t mask, JoinLimits limits) : mask_(mask), limits_(limits) {}

  /// Holds those of `all` whose places are `chosen` from now on.
  void assign(std::span<const JoinEntry> all, std::span<const std::uint32_t> chosen);
  std::span<const JoinEntry> entries() const { return entries_; }

  /// Whether two entries have one key, and are within the limits. That depends on them alone.
  bool are_near(std::size_t earlier, std::size_t later) const;
  /// The last entry before `end` that is near the one `at`, or kNone.
  std::size_t last_near(std::size_t at, std::size_t end) const;

 private:
  std::uint32_t mask_;
  JoinLimits limits_;
  std::vector<JoinEntry> entries_;
  Columns columns_;
};

}  // namespace sig::copies
