#include "libsig/match/meaning/search.hpp"

#include <algorithm>
#include <tuple>

#include "libsig/match/meaning/direction.hpp"
#include "libsig/match/similar/coarse_search.hpp"
#include "libsig/match/similar/neighborhood.hpp"

namespace sig {
namespace {

/// How many rows each stage hands on: a floor, and so many more for each match wanted. The coarse
/// code also hands on a share of the collection.
constexpr std::size_t kCoarseFloor = 8000;
constexpr std::size_t kCoarsePerMatch = 12;
constexpr std::size_t kRowsPerCoarseKept = 100;
constexpr std::size_t kFineFloor = 500;
constexpr std::size_t kFinePerMatch = 4;

/// A text is never as near to a picture as another picture is, so beside examples it counts more.
constexpr float kWordsWeight = 2;

void add_to(Meaning& sum, const Meaning& term, float weight) {
  for (std::size_t at = 0; at < kMeaningDimensions; ++at) {
    sum[at] += weight * term[at];
  }
}

std::vector<Codes> looks_of(std::span<const MeaningExample> examples) {
  std::vector<Codes> looks(examples.size());
  std::ranges::transform(examples, looks.begin(), &MeaningExample::look);
  return looks;
}

/// The vector whose plain cosine ranks as `direction` does with the label axes added.
Meaning with_label_axes(Meaning direction, const MeaningMetric& metric) {
  direction = normalized(direction);
  const LabelCoordinates labels(direction, metric);
  for (std::size_t axis = 0; axis < MeaningMetric::kAxes; ++axis) {
    const float weight =
        labels.steps[axis] / LabelCoordinates::kStepsInOne * metric.label_axes.scales[axis];
    for (std::size_t at = 0; at < kMeaningDimensions; ++at) {
      direction[at] += weight * metric.label_axes.weights[axis * kMeaningDimensions + at];
    }
  }
  return direction;
}

std::vector<Row> shortlist(const MeaningColumns& columns, const Meaning& direction,
                           const RowSet& among, Shortlists shortlists) {
  const WeightedCode<MeaningCodes::kCoarseWords> coarse(
      MeaningSpace::built_in().coarse(WideMeaning(direction).elements));
  return shortlist_of_rows(columns.fine, WeightedCode<MeaningCodes::kFineWords>(direction),
                           shortlists.second,
                           shortlist_of_all(columns.coarse, coarse, shortlists.first, among));
}

/// The best `count` of `rows`, best first, each with its `measure` in place of a score.
std::vector<LookAlike> best_by(const auto& measure, const MeaningColumns& columns, Blend blend,
                               std::size_t count, std::span<const Row> rows) {
  std::vector<LookAlike> matches(rows.size());
  for (std::size_t at = 0; at < rows.size(); ++at) {
    fetch_ahead(columns.vectors, rows, at);
    if (blend == Blend::kWithLook) {
      fetch_ahead(columns.look.embeddings, rows, at);
    }
    matches[at] = {rows[at], measure(columns[rows[at]])};
  }

  // Ties go by content, so that no answer depends on the order of indexing.
  const auto better = [&](LookAlike a, LookAlike b) {
    return a.score != b.score ? a.score > b.score
                              : std::tie(columns.vectors[a.row].elements, a.row) <
                                    std::tie(columns.vectors[b.row].elements, b.row);
  };
  const auto last = matches.begin() + std::min(count, matches.size());
  std::nth_element(matches.begin(), last, matches.end(), better);
  std::sort(matches.begin(), last, better);
  matches.erase(last, matches.end());
  return matches;
}

Likeness likeness_to(const MeaningExample& example, const MeaningMetric* metric, Blend blend) {
  const LabelCoordinates labels = metric != nullptr
                                      ? LabelCoordinates(example.vector.direction(), *metric)
                                      : LabelCoordinates();
  return {{example.vector, labels, example.look.embedding}, metric, blend};
}

}  // namespace

Meaning direction_of(const MeaningQuery& query) {
  Meaning sum{};
  for (const MeaningExample& example : query.like) {
    add_to(sum, example.vector.direction(), 1.0F / query.like.size());
  }
  for (const MeaningExample& example : query.unlike) {
    add_to(sum, example.vector.direction(), -kUnlikeWeight / query.unlike.size());
  }
  if (query.words != nullptr) {
    add_to(sum, query.words->direction(), kWordsWeight);
  }
  return sum;
}

Shortlists meaning_shortlists(std::size_t count, std::size_t rows) {
  const std::size_t wanted = std::clamp<std::size_t>(count, kNeighborhood, UINT32_MAX);
  return {kCoarseFloor + kCoarsePerMatch * wanted + rows / kRowsPerCoarseKept,
          kFineFloor + kFinePerMatch * wanted};
}

std::vector<LookAlike> search_meaning(const Model& model, const MeaningColumns& columns,
                                      const MeaningQuery& query, std::size_t count,
                                      const RowSet& among, Shortlists shortlists) {
  // Labels and looks say which pictures belong together, and nothing about words.
  const bool has_words = query.words != nullptr;
  const MeaningMetric* metric = has_words ? nullptr : model.meaning_metric();
  const Blend blend = has_words ? Blend::kMeaningAlone : query.blend;

  const Meaning direction = direction_of(query);
  const std::vector<Codes> like = looks_of(query.like);
  const std::vector<Codes> unlike = looks_of(query.unlike);
  const Likeness likeness = !has_words && like.size() == 1 && unlike.empty()
                                ? likeness_to(query.like.front(), metric, blend)
                                : Likeness(direction, combine(like, unlike), metric, blend);

  std::vector<Row> rows =
      shortlist(columns, metric != nullptr ? with_label_axes(direction, *metric) : direction, among,
                shortlists);
  if (metric != nullptr && metric->look_share > 0 && blend == Blend::kWithLook) {
    const std::vector<Row> by_look =
        look_shortlist(model, columns.look, combine(like, unlike), among,
                       Shortlists::for_count(count, among.rows()));
    std::ranges::set_union(std::exchange(rows, {}), by_look, std::back_inserter(rows));
  }
  // The network fits words to a vector as it is, so one that is near the mean fits few of them.
  const auto measure = [&](const MeaningAndLook& picture) {
    return like.empty() ? likeness(picture) * picture.vector.length() : likeness(picture);
  };
  std::vector<LookAlike> matches =
      best_by(measure, columns, blend, std::max(count, kNeighborhood), rows);

  if (!has_words) {
    reorder_by_neighborhood(
        matches, [&](std::span<const LookAlike> others, Row row, std::span<float> cosines) {
          const Likeness own(columns[row], metric, blend);
          std::ranges::transform(others, cosines.begin(),
                                 [&](LookAlike other) { return own(columns[other.row]); });
        });
  }
  matches.resize(std::min(count, matches.size()));
  for (LookAlike& match : matches) {
    match.score =
        like.empty() ? query.words->score(columns.vectors[match.row]) : score_of(match.score);
  }
  return matches;
}

float likeness(const Model& model, const MeaningExample& a, const MeaningExample& b, Blend blend) {
  const MeaningMetric* metric = model.meaning_metric();
  const LabelCoordinates labels = MeaningCodes::of(b.vector, metric).labels;
  return score_of(likeness_to(a, metric, blend)({b.vector, labels, b.look.embedding}));
}

}  // namespace sig
