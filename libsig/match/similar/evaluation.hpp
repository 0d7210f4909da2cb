#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "libsig/match/hamming/row_set.hpp"

namespace sig {

/// The labels of one picture: small numbers, in rising order.
using LabelSet = std::vector<std::uint32_t>;

/// The rule of Henderson and Kavitha: a match is right when it shares a label with the query.
bool share_a_label(const LabelSet& a, const LabelSet& b);

/// The rows that have each label.
std::vector<std::vector<Row>> rows_by_label(std::span<const LabelSet> labels);

/// Told how far a long job is. It may throw to cancel the job.
using ProgressReport = std::function<void(std::size_t done, std::size_t total)>;

/// Means over the queries that have a right match to find.
struct Quality {
  static constexpr std::array<std::size_t, 6> kCutOffs{1, 5, 10, 20, 50, 100};
  static constexpr std::size_t kCurveSteps = 20;

  std::size_t queries = 0;
  /// The share of right matches among the first kCutOffs[i], or among all if there are fewer rows.
  std::array<double, kCutOffs.size()> precision{};
  /// A right match that the ranking does not return counts as zero.
  double mean_average_precision = 0;
  /// The best precision at a recall of i / kCurveSteps or more.
  std::array<double, kCurveSteps + 1> curve{};

  /// `cut_off` must be one of kCutOffs.
  double precision_at(std::size_t cut_off) const;
};

/// Gives rows of `among` for the picture in row `query`, best first.
using Ranker = std::function<std::vector<Row>(Row query, const RowSet& among)>;

/// The rows of any kind of matches.
template <typename Match>
std::vector<Row> rows_of(const std::vector<Match>& matches) {
  std::vector<Row> rows(matches.size());
  std::ranges::transform(matches, rows.begin(), &Match::row);
  return rows;
}

/// Ranks `database`, less the query itself, for each of `queries`. `labels` has an entry a row.
/// `ranker` and `progress` are called from a thread on each core.
Quality evaluate(const Ranker& ranker, std::span<const LabelSet> labels,
                 std::span<const Row> queries, const RowSet& database,
                 const ProgressReport& progress = {});

}  // namespace sig
