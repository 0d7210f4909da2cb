#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "libsig/match/copies/groups/disjoint_sets.hpp"
#include "libsig/match/copies/signature/copy_signature.hpp"
#include "libsig/match/thread_pool.hpp"

namespace sig::copies {

/// In how many of their eight nibbles two codes may differ, and still be sure to meet.
enum class Tolerance : std::uint8_t { kThreeNibbles, kTwoNibbles };

/// How alike two keypoints must be for their pictures to be worth comparing.
struct JoinLimits {
  Tolerance tolerance{};
  /// The most descriptor_distance(): anywhere, and for two that also have about one place, size and
  /// orientation, which is far rarer by chance.
  int distance = 0;
  int distance_in_place = 0;
};

struct JoinItem {
  const CopySketch* sketch = nullptr;
  /// Its number in the join's sets.
  std::uint32_t picture = 0;
};

/// A similarity join by multi-index hashing: each table is keyed on some nibbles of the codes.
struct KeypointJoin {
  /// Those of `old` are paired only with those of `fresh`.
  std::span<const JoinItem> old;
  std::span<const JoinItem> fresh;
  bool pairs_fresh_with_fresh = true;
  JoinLimits limits;
  /// Pictures that are together in these are passed over, which keeps a crowd linear.
  const DisjointSets& sets;
  /// Called from several threads, for each pair of like keypoints that others support, with the
  /// later item last. It merges the two and gives true if they belong together.
  std::function<bool(const JoinItem&, const JoinItem&)> compare;

  /// The pool is told how many tables are done.
  void run(const ThreadPool& pool) const;
};

}  // namespace sig::copies
