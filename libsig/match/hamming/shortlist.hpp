#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "libsig/match/hamming/nearest.hpp"

namespace sig {

/// The nearest rows seen so far by a scan. Distances are small numbers, so a histogram gives the
/// cut-off at once and no heap is needed.
class Shortlist {
 public:
  /// `count` must not be zero.
  Shortlist(std::size_t count, std::uint32_t max_distance, Ties ties)
      : count_(count), ties_(ties), histogram_(max_distance + 1), cut_off_(max_distance) {}

  /// Only a row at a distance below this can still get in.
  std::uint32_t bound() const {
    return ties_ == Ties::kFirstRows && within_ >= count_ ? cut_off_ : cut_off_ + 1;
  }

  /// Rows at one distance must be offered in rising order.
  void offer(Row row, std::uint32_t distance) {
    if (distance >= bound()) {
      return;
    }
    offered_.push_back({distance, row});
    ++histogram_[distance];
    ++within_;
    while (within_ - histogram_[cut_off_] >= count_) {
      within_ -= histogram_[cut_off_--];
    }
  }

  /// How many rows have got in, for a while at least.
  std::size_t offered() const { return offered_.size(); }

  /// By rising distance, then by rising row.
  std::vector<Neighbor> sorted() const {
    std::vector<std::size_t> next(cut_off_ + 1);
    for (std::uint32_t distance = 1; distance <= cut_off_; ++distance) {
      next[distance] = next[distance - 1] + histogram_[distance - 1];
    }

    std::vector<Neighbor> kept(within_);
    for (const Neighbor& neighbor : offered_) {
      if (neighbor.distance <= cut_off_) {
        kept[next[neighbor.distance]++] = neighbor;
      }
    }
    if (ties_ == Ties::kFirstRows && kept.size() > count_) {
      kept.resize(count_);
    }
    return kept;
  }

 private:
  std::size_t count_;
  Ties ties_;
  std::vector<Neighbor> offered_;
  std::vector<std::uint32_t> histogram_;
  /// The distance of the count_-th nearest row, once that many were offered.
  std::uint32_t cut_off_;
  /// How many offered rows are no farther than cut_off_.
  std::size_t within_ = 0;
};

}  // namespace sig
