#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <utility>
#include <vector>

namespace sig::copies {

/// Union-find over the numbers below a count, with look-ups that take no lock. Any thread may call
/// it. While two sets are being merged, their members may still seem apart.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : heads_(count), others_(count) {
    for (std::uint32_t member = 0; member < count; ++member) {
      heads_[member].store(member, std::memory_order_relaxed);
    }
  }

  bool are_together(std::uint32_t a, std::uint32_t b) const { return head_of(a) == head_of(b); }

  void merge(std::uint32_t a, std::uint32_t b) {
    const std::scoped_lock lock(mutex_);
    a = head_of(a);
    b = head_of(b);
    if (a == b) {
      return;
    }
    if (others_[a].size() < others_[b].size()) {
      std::swap(a, b);
    }
    others_[b].push_back(b);
    for (const std::uint32_t member : std::exchange(others_[b], {})) {
      heads_[member].store(a, std::memory_order_relaxed);
      others_[a].push_back(member);
    }
  }

  /// For each number, the lowest in its set. Not to be called during a merge.
  std::vector<std::uint32_t> labels() const {
    std::vector<std::uint32_t> lowest(heads_.size());
    for (std::uint32_t member = heads_.size(); member-- > 0;) {
      lowest[head_of(member)] = member;
    }
    std::vector<std::uint32_t> labels(heads_.size());
    for (std::uint32_t member = 0; member < labels.size(); ++member) {
      labels[member] = lowest[head_of(member)];
    }
    return labels;
  }

 private:
  std::uint32_t head_of(std::uint32_t member) const {
    return heads_[member].load(std::memory_order_relaxed);
  }

  std::mutex mutex_;
  std::vector<std::atomic<std::uint32_t>> heads_;
  /// For the head of a set, its other members.
  std::vector<std::vector<std::uint32_t>> others_;
};

}  // namespace sig::copies
