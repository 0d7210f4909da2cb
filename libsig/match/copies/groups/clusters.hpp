#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "libsig/match/copies/search/find_copies.hpp"
#include "libsig/match/thread_pool.hpp"

namespace sig {

/// Sorts pictures into clusters, so that any picture and its copy are in one. Most are alone in
/// theirs. This is the costly part of grouping, and what is worth remembering of it; a cluster may
/// chain, and group_cluster() divides it.
///
/// Each pair is compared in one direction, the earlier picture as the example. So the clusters are
/// the same whether the pictures come all at once or a few at a time.
class Clusters {
 public:
  using Label = std::optional<std::uint32_t>;

  /// `rows` are in an order that depends only on the pictures, the larger first. Those with a label
  /// in `known` have all been compared with each other, and equal labels mean one cluster.
  Clusters(const CopyColumns& columns, std::span<const Row> rows, std::span<const Label> known);

  /// Compares the rest. If that is stopped, labels() still has the pictures that were finished.
  void compare(const ThreadPool& pool);

  /// What to pass as `known` next time. A label is the first position in `rows` of its cluster.
  /// It may be called while compare() runs.
  std::vector<Label> labels() const;

 private:
  void join(std::uint32_t a, std::uint32_t b);
  bool share_a_cluster(std::uint32_t a, std::uint32_t b);

  const CopyColumns& columns_;
  std::span<const Row> rows_;
  std::vector<std::uint8_t> known_;
  std::vector<std::uint8_t> finished_;

  mutable std::mutex mutex_;
  /// For each picture, the one that holds its cluster's list; and those lists, without their
  /// holders.
  std::vector<std::uint32_t> heads_;
  std::vector<std::vector<std::uint32_t>> members_;
};

}  // namespace sig
