#include "libsig/match/similar/evaluation.hpp"

#include <algorithm>

#include "libsig/match/thread_pool.hpp"

namespace sig {
namespace {

/// The quality of one query. `hits` are the places of its right matches, from 1.
Quality quality_of(std::span<const std::size_t> hits, std::size_t right, std::size_t rows) {
  Quality quality;
  quality.queries = 1;
  for (std::size_t at = 0; at < Quality::kCutOffs.size(); ++at) {
    const std::size_t cut_off = std::min(Quality::kCutOffs[at], rows);
    const double found = std::ranges::upper_bound(hits, cut_off) - hits.begin();
    quality.precision[at] = found / cut_off;
  }

  for (std::size_t found = 1; found <= hits.size(); ++found) {
    const double precision = static_cast<double>(found) / hits[found - 1];
    quality.mean_average_precision += precision / right;
    double& at_recall = quality.curve[found * Quality::kCurveSteps / right];
    at_recall = std::max(at_recall, precision);
  }
  for (std::size_t step = Quality::kCurveSteps; step-- > 0;) {
    quality.curve[step] = std::max(quality.curve[step], quality.curve[step + 1]);
  }
  return quality;
}

/// One with no queries counts for nothing.
Quality mean_of(std::span<const Quality> each) {
  Quality mean;
  const auto add = [](auto& sums, const auto& values) {
    std::ranges::transform(sums, values, sums.begin(), std::plus());
  };
  for (const Quality& one : each) {
    mean.queries += one.queries;
    mean.mean_average_precision += one.mean_average_precision;
    add(mean.precision, one.precision);
    add(mean.curve, one.curve);
  }

  const auto divide = [&](double& sum) { sum /= std::max<std::size_t>(mean.queries, 1); };
  std::ranges::for_each(mean.precision, divide);
  std::ranges::for_each(mean.curve, divide);
  divide(mean.mean_average_precision);
  return mean;
}

}  // namespace

bool share_a_label(const LabelSet& a, const LabelSet& b) {
  return std::ranges::any_of(a, [&](auto label) { return std::ranges::binary_search(b, label); });
}

std::vector<std::vector<Row>> rows_by_label(std::span<const LabelSet> labels) {
  std::vector<std::vector<Row>> rows;
  for (Row row = 0; row < labels.size(); ++row) {
    for (const std::size_t label : labels[row]) {
      rows.resize(std::max(rows.size(), label + 1));
      rows[label].push_back(row);
    }
  }
  return rows;
}

double Quality::precision_at(std::size_t cut_off) const {
  return precision.at(std::ranges::find(kCutOffs, cut_off) - kCutOffs.begin());
}

Quality evaluate(const Ranker& ranker, std::span<const LabelSet> labels,
                 std::span<const Row> queries, const RowSet& database,
                 const ProgressReport& progress) {
  const std::vector<std::vector<Row>> labelled = rows_by_label(labels);
  std::vector<Quality> each(queries.size());
  ThreadPool().for_each(queries.size(), [&](std::size_t at) {
    if (progress) {
      progress(at, queries.size());
    }
    RowSet others = database;
    others.erase(queries[at]);

    RowSet right(others.rows(), false);
    for (const std::uint32_t label : labels[queries[at]]) {
      for (const Row row : labelled[label]) {
        if (others.contains(row)) {
          right.insert(row);
        }
      }
    }
    if (right.empty()) {
      return;
    }

    std::vector<std::size_t> hits;
    const std::vector<Row> ranked = ranker(queries[at], others);
    for (std::size_t place = 0; place < ranked.size(); ++place) {
      if (right.contains(ranked[place])) {
        hits.push_back(place + 1);
      }
    }
    each[at] = quality_of(hits, right.count(), others.count());
  });
  return mean_of(each);
}

}  // namespace sig
