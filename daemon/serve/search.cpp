#include "daemon/serve/search.hpp"

#include <algorithm>
#include <future>
#include <unordered_map>

#include "libsig/match/copies/search/confirmation.hpp"

namespace akind {
namespace {

// From this many rows on, a scan takes far longer than starting a thread for it.
constexpr std::size_t kRowsWorthAThread = 250'000;

std::vector<Row> rows_identical_to(const Snapshot& snapshot, const Facts& facts) {
  std::vector<Row> rows = snapshot.rows_with(column::kContentKey, content_key(facts.content));
  std::erase_if(rows, [&](Row row) { return snapshot.facts(row).content != facts.content; });
  return rows;
}

/// Takes the examples, and files with the bytes of an unwanted one, out of `among`. Gives the other
/// files with the bytes of a wanted one.
std::vector<Row> leave_out_examples(const Snapshot& snapshot, const Query& query,
                                    sig::RowSet& among) {
  for (const Entry& unwanted : query.unlike) {
    for (const Row row : rows_identical_to(snapshot, unwanted.facts)) {
      among.erase(row);
    }
  }

  std::vector<Row> identical;
  for (const Entry& example : query.like) {
    for (const Row row : rows_identical_to(snapshot, example.facts)) {
      const bool is_imported = snapshot.facts(row).stamp.inode == 0;
      if (is_same_file(snapshot.facts(row), example.facts) ||
          (is_imported && std::ranges::count(query.paths, snapshot.path(row)) > 0)) {
        among.erase(row);
      } else {
        identical.push_back(row);
      }
    }
  }
  return identical;
}

/// Takes up to `count` of the `same_bytes`, and then copies, out of `among`.
std::vector<Hit> take_same_pictures(const Snapshot& snapshot, const Query& query,
                                    std::span<const Row> same_bytes, std::size_t count,
                                    sig::RowSet& among) {
  // By path, since rows are in the order that the decoders finished.
  std::vector<std::pair<std::string, Row>> twins;
  for (const Row row : same_bytes) {
    if (among.contains(row)) {
      twins.emplace_back(snapshot.path(row), row);
      among.erase(row);
    }
  }
  std::ranges::sort(twins);
  std::vector<Hit> hits(std::min(count, twins.size()));
  for (std::size_t at = 0; at < hits.size(); ++at) {
    hits[at] = {twins[at].second, akin::Relation::kIdentical, 1, {}};
  }

  const std::size_t identical = hits.size();
  for (std::size_t at = 0; at < query.like.size() && identical < count; ++at) {
    const auto look = [&](Row row, const sig::Doubt& doubt) {
      return query.look ? query.look(at, row, doubt) : sig::Findings{.is_same = true};
    };
    for (sig::Copy& copy : sig::find_sure_copies(snapshot.copies(), query.like[at].signature.copy,
                                                 count - identical, among, look)) {
      snapshot.verify(copy.row, Part::kSignature);
      hits.push_back({copy.row, akin::Relation::kCopy, copy.verdict.score,
                      std::move(copy.verdict.differences)});
      among.erase(copy.row);
    }
  }
  std::ranges::stable_sort(std::span(hits).subspan(identical), std::greater(), &Hit::score);
  hits.resize(std::min(hits.size(), count));
  return hits;
}

template <typename Convert>
auto each_as(std::span<const Entry> entries, Convert convert) {
  std::vector<decltype(convert(entries.front()))> converted(entries.size());
  std::ranges::transform(entries, converted.begin(), convert);
  return converted;
}

std::vector<Hit> search_best(const View& view, const Query& query, std::span<const Row> same_bytes,
                             std::size_t count, sig::RowSet& among) {
  const auto look_alikes = [&](std::size_t wanted, const sig::RowSet& rows) {
    const auto codes = [](const Entry& entry) { return entry.codes; };
    return sig::look_alikes(*view.model, view.snapshot->codes(), each_as(query.like, codes),
                            each_as(query.unlike, codes), wanted, rows);
  };

  // Most pictures have no copy, so in a large search their look-alikes are sought meanwhile.
  std::future<std::vector<sig::LookAlike>> if_alone;
  if (same_bytes.empty() && among.count() >= kRowsWorthAThread && sig::usable_cores() > 1) {
    if_alone = std::async(std::launch::async, look_alikes, count, among);
  }

  std::vector<Hit> hits = take_same_pictures(*view.snapshot, query, same_bytes, count, among);
  if (hits.size() < count) {
    const bool is_known = hits.empty() && if_alone.valid();
    for (const sig::LookAlike& alike :
         is_known ? if_alone.get() : look_alikes(count - hits.size(), among)) {
      hits.push_back({alike.row, akin::Relation::kSimilar, alike.score, {}});
    }
  }
  return hits;
}

std::vector<Hit> search_by(const View& view, const Query& query, std::span<const Row> same_bytes,
                           std::size_t count, sig::RowSet& among) {
  const auto codes = [](const Entry& entry) {
    return sig::ShortCodes{entry.signature.appearance.properties, entry.codes.hash};
  };
  const auto ranked =
      sig::rank(*query.ranking, view.snapshot->short_codes(), each_as(query.like, codes),
                each_as(query.unlike, codes), count, among);

  // The order is the ranking's, but a match is still called what it is.
  sig::RowSet matches(among.rows(), false);
  for (const sig::Ranked& match : ranked) {
    matches.insert(match.row);
  }
  std::unordered_map<Row, Hit> same;
  for (Hit& hit : take_same_pictures(*view.snapshot, query, same_bytes, ranked.size(), matches)) {
    same[hit.row] = std::move(hit);
  }

  std::vector<Hit> hits(ranked.size());
  std::ranges::transform(ranked, hits.begin(), [&](const sig::Ranked& match) {
    const auto found = same.find(match.row);
    Hit hit = found == same.end() ? Hit{} : std::move(found->second);
    hit.row = match.row;
    hit.score = match.score;
    return hit;
  });
  return hits;
}

}  // namespace

std::optional<sig::Ranking> parse_ranking(const std::string& text) {
  if (text.empty() || text == "default" || text == "best") {
    return std::nullopt;
  }
  auto ranking = sig::Ranking::parse(text);
  if (!ranking) {
    throw akin::Error(akin::ErrorCode::kBadRanking, ranking.error());
  }
  return std::move(*ranking);
}

std::vector<Hit> search(const View& view, const Query& query, std::size_t count,
                        sig::RowSet among) {
  const std::vector<Row> same_bytes = leave_out_examples(*view.snapshot, query, among);
  if (among.empty()) {
    return {};
  }
  return query.ranking ? search_by(view, query, same_bytes, count, among)
                       : search_best(view, query, same_bytes, count, among);
}

}  // namespace akind
