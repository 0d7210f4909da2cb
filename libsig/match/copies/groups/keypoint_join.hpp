#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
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

/// What becomes of a picture that has too many candidates to compare it with all. A logo or a line
/// of text gives such a keypoint, which is to the join what a stop word is to a text search.
enum class OnCommon : std::uint8_t {
  /// It is merged with all of them, unchecked. Sets then only grow as pictures are added.
  kMergeAll,
  /// It is compared with the few that come just before it.
  kCompareFew,
};

struct JoinItem {
  const CopySketch* sketch = nullptr;
  /// Its number in the join's sets.
  std::uint32_t picture = 0;
  /// Two that are not fresh have been joined before.
  bool is_fresh = true;
};

/// A similarity join by multi-index hashing: each table is keyed on some nibbles of the codes.
struct KeypointJoin {
  /// Each is paired with those before it.
  std::span<const JoinItem> items;
  /// If set, only those from this place on are, and only with those before it.
  std::optional<std::size_t> second_side;
  JoinLimits limits;
  OnCommon on_common{};
  /// Pictures that are together in these are passed over, which keeps a crowd linear.
  DisjointSets& sets;
  /// Called from several threads, for each pair of like keypoints that others support, with the
  /// later item last. It merges the two if they belong together.
  std::function<void(const JoinItem&, const JoinItem&)> compare;

  /// The pool is told how many tables are done.
  void run(const ThreadPool& pool) const;
};

}  // namespace sig::copies
