#include <algorithm>

#include "daemon/index/files_by_picture.hpp"
#include "daemon/priority.hpp"
#include "daemon/query/candidates.hpp"
#include "daemon/refusal.hpp"
#include "daemon/training/labels.hpp"
#include "daemon/training/training.hpp"

namespace akind {
namespace {

// Each query ranks every picture. Where the queries are not named, they are thinned out to keep
// that product within a few seconds' work, but not below what measures a precision to about 0.02.
constexpr std::size_t kMostRankedRows = 25'000'000;
constexpr std::size_t kFewestQueries = 250;

constexpr std::size_t kMostRankings = 32;

struct Benchmark {
  /// An entry for each file of the index.
  std::vector<sig::LabelSet> labels;
  std::vector<FileRow> queries;
  sig::RowSet database;
};

Benchmark make_benchmark(const LabelledPictures& named) {
  const std::size_t rows = named.view->snapshot().files();
  Benchmark benchmark{std::vector<sig::LabelSet>(rows), {}, sig::RowSet(rows, false)};
  const bool names_queries = std::ranges::any_of(named.pictures, &LabelledPicture::is_query);
  for (const LabelledPicture& picture : named.pictures) {
    benchmark.labels[picture.file] = picture.labels;
    if (!picture.is_query) {
      benchmark.database.insert(picture.file);
    }
    if (names_queries ? picture.is_query : !picture.labels.empty()) {
      benchmark.queries.push_back(picture.file);
    }
  }

  std::vector<FileRow>& queries = benchmark.queries;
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

/// The order that `find` gives, for files.
sig::Ranker make_ranker(const Snapshot& snapshot, const FilesByPicture& files,
                        const Order& ranking) {
  return [&](FileRow file, const sig::RowSet& among) {
    const Signature example(snapshot, snapshot.file(file).picture);
    const Query query{{&example, 1}, {}, ranking};
    const sig::RowSet pictures = snapshot.pictures_of(among);

    std::vector<FileRow> order;
    const auto add = [&](PictureRow picture) {
      std::ranges::copy_if(files[picture], std::back_inserter(order),
                           [&](FileRow row) { return among.contains(row); });
    };
    // Calling the matches of a ranking copies would change no place.
    if (!puts_copies_first(ranking)) {
      std::ranges::for_each(rank_pictures(snapshot, query, akin::kMaxCount, pictures), add,
                            &sig::LookAlike::row);
    } else {
      std::ranges::for_each(find_candidates(snapshot, query, akin::kMaxCount, pictures), add,
                            &Candidate::picture);
    }
    return order;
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

akin::Evaluation evaluate(const akin::Eval& request, const Context& context) {
  if (request.by.size() > kMostRankings) {
    refuse(akin::ErrorCode::kTooLarge, "one evaluation takes {} rankings at most", kMostRankings);
  }
  const std::vector<std::string> names =
      request.by.empty() ? std::vector<std::string>(1) : request.by;
  std::vector<Order> rankings(names.size());
  std::ranges::transform(names, rankings.begin(), [&](const std::string& name) {
    return possible_order(parse_order(name), *context.indexer.view(), "this ranking");
  });
  const bool uses_meaning = std::ranges::any_of(rankings, &Order::may_use_meaning);

  LabelledPictures named =
      find_labelled(request.folder, request.labels,
                    uses_meaning ? Until::kComplete : Until::kSearchable, context);
  const Benchmark benchmark = make_benchmark(named);
  akin::Evaluation evaluation{
      0, benchmark.database.count(), {}, std::move(named.missing), std::move(named.borrowed)};

  const Snapshot& snapshot = named.view->snapshot();
  const FilesByPicture files(snapshot, benchmark.database,
                             snapshot.pictures_of(benchmark.database));
  for (std::size_t at = 0; at < names.size(); ++at) {
    const sig::Quality quality = in_background([&] {
      return sig::evaluate(
          make_ranker(snapshot, files, rankings[at]), benchmark.labels, benchmark.queries,
          benchmark.database, [&](std::size_t done, std::size_t total) {
            context.progress("evaluating", at * total + done, names.size() * total);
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
