#include <algorithm>

#include "daemon/priority.hpp"
#include "daemon/serve/labels.hpp"
#include "daemon/serve/refusal.hpp"
#include "daemon/serve/search.hpp"

namespace akind {
namespace {

// Each query ranks every picture. Where the queries are not named, they are thinned out to keep
// that product within a few seconds' work, but not below what measures a precision to about 0.02.
constexpr std::size_t kMostRankedRows = 25'000'000;
constexpr std::size_t kFewestQueries = 250;

constexpr std::size_t kMostRankings = 32;

struct Benchmark {
  /// An entry for each row of the index.
  std::vector<sig::LabelSet> labels;
  std::vector<Row> queries;
  sig::RowSet database;
};

Benchmark make_benchmark(const LabelledPictures& named) {
  const std::size_t rows = named.view->snapshot->rows();
  Benchmark benchmark{std::vector<sig::LabelSet>(rows), {}, sig::RowSet(rows, false)};
  const bool names_queries = std::ranges::any_of(named.pictures, &LabelledPicture::is_query);
  for (const LabelledPicture& picture : named.pictures) {
    benchmark.labels[picture.row] = picture.labels;
    if (!picture.is_query) {
      benchmark.database.insert(picture.row);
    }
    if (names_queries ? picture.is_query : !picture.labels.empty()) {
      benchmark.queries.push_back(picture.row);
    }
  }

  std::vector<Row>& queries = benchmark.queries;
  const std::size_t most =
      std::max(kFewestQueries, kMostRankedRows / std::max<std::size_t>(named.pictures.size(), 1));
  if (!names_queries && queries.size() > most) {
    for (std::size_t at = 0; at < most; ++at) {
      queries[at] = queries[at * queries.size() / most];
    }
    queries.resize(most);
  }
  return benchmark;
}

/// The order that `find` gives.
sig::Ranker make_ranker(const View& view, const std::optional<sig::Ranking>& ranking) {
  return [&](Row query, const sig::RowSet& among) {
    const Entry example = view.snapshot->entry(query);
    if (!ranking) {
      return sig::rows_of(search(view, {{&example, 1}, {}, {}, {}}, akin::kMaxCount, among));
    }
    // search() would also check each match for being a copy, which changes no place.
    const sig::ShortCodes codes{example.signature.appearance.properties, example.codes.hash};
    return sig::rows_of(
        sig::rank(*ranking, view.snapshot->short_codes(), {&codes, 1}, {}, akin::kMaxCount, among));
  };
}

akin::RankingQuality as_reported(const std::string& by, const sig::Quality& quality) {
  akin::RankingQuality reported{
      by.empty() ? "default" : by, {}, quality.mean_average_precision, {}};
  for (const std::uint32_t cut_off : sig::Quality::kCutOffs) {
    reported.precision.push_back({cut_off, quality.precision_at(cut_off)});
  }
  for (std::size_t step = 0; step < quality.curve.size(); ++step) {
    reported.curve.push_back(
        {static_cast<double>(step) / sig::Quality::kCurveSteps, quality.curve[step]});
  }
  return reported;
}

}  // namespace

akin::Evaluation handle(const akin::Eval& request, Context& context) {
  if (request.by.size() > kMostRankings) {
    refuse(akin::ErrorCode::kTooLarge, "one evaluation takes {} rankings at most", kMostRankings);
  }
  const std::vector<std::string> names =
      request.by.empty() ? std::vector<std::string>(1) : request.by;
  std::vector<std::optional<sig::Ranking>> rankings(names.size());
  std::ranges::transform(names, rankings.begin(), parse_ranking);

  LabelledPictures named = find_labelled(request.folder, request.labels, context);
  const Benchmark benchmark = make_benchmark(named);
  akin::Evaluation evaluation{
      0, benchmark.database.count(), {}, std::move(named.missing), std::move(named.borrowed)};

  for (std::size_t at = 0; at < names.size(); ++at) {
    const sig::Quality quality = in_background([&] {
      return sig::evaluate(
          make_ranker(*named.view, rankings[at]), benchmark.labels, benchmark.queries,
          benchmark.database, [&](std::size_t done, std::size_t total) {
            context.caller.progress("evaluating", at * total + done, names.size() * total);
          });
    });
    if (quality.queries == 0) {
      refuse(akin::ErrorCode::kTooFewLabels,
             "too few labels: evaluating needs at least 2 pictures that share a label{}",
             request.folder ? " (each subfolder is a label)" : "");
    }
    evaluation.queries = quality.queries;
    evaluation.rankings.push_back(as_reported(names[at], quality));
  }
  return evaluation;
}

}  // namespace akind
