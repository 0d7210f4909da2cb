#include "libsig/match/similar/evaluation.hpp"

#include <algorithm>

namespace sig {
namespace {

/// Adds one query to the sums in `quality`. `hits` are the places of its right matches, from 1.
void add_query(std::span<const std::size_t> hits, std::size_t right, std::size_t rows,
               Quality& quality) {
  ++quality.queries;
  for (std::size_t at = 0; at < Quality::kCutOffs.size(); ++at) {
    const std::size_t cut_off = std::min(Quality::kCutOffs[at], rows);
    const double found = std::ranges::upper_bound(hits, cut_off) - hits.begin();
    quality.precision[at] += found / cut_off;
  }

  std::array<double, Quality::kCurveSteps + 1> best{};
  for (std::size_t found = 1; found <= hits.size(); ++found) {
    const double precision = static_cast<double>(found) / hits[found - 1];
    quality.mean_average_precision += precision / right;
    double& at_recall = best[found * Quality::kCurveSteps / right];
    at_recall = std::max(at_recall, precision);
  }
  double best_beyond = 0;
  for (std::size_t step = best.size(); step-- > 0;) {
    best_beyond = std::max(best_beyond, best[step]);
    quality.curve[step] += best_beyond;
  }
}

void divide_by_queries(Quality& quality) {
  const auto to_mean = [&](double& sum) { sum /= std::max<std::size_t>(quality.queries, 1); };
  std::ranges::for_each(quality.precision, to_mean);
  std::ranges::for_each(quality.curve, to_mean);
  to_mean(quality.mean_average_precision);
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
                 std::span<const Row> queries, RowSet database, const ProgressReport& progress) {
  const std::vector<std::vector<Row>> labelled = rows_by_label(labels);
  Quality quality;
  for (std::size_t done = 0; done < queries.size(); ++done) {
    if (progress) {
      progress(done, queries.size());
    }
    const Row query = queries[done];
    const bool in_database = database.contains(query);
    database.erase(query);

    RowSet right(database.rows(), false);
    for (const std::uint32_t label : labels[query]) {
      for (const Row row : labelled[label]) {
        if (database.contains(row)) {
          right.insert(row);
        }
      }
    }
    if (const std::size_t right_count = right.count(); right_count > 0) {
      std::vector<std::size_t> hits;
      const std::vector<Row> ranked = ranker(query, database);
      for (std::size_t place = 0; place < ranked.size(); ++place) {
        if (right.contains(ranked[place])) {
          hits.push_back(place + 1);
        }
      }
      add_query(hits, right_count, database.count(), quality);
    }

    if (in_database) {
      database.insert(query);
    }
  }
  divide_by_queries(quality);
  return quality;
}

}  // namespace sig
