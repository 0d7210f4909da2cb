#include "daemon/query/candidates.hpp"

#include <algorithm>
#include <unordered_map>

#include "daemon/query/meaning.hpp"
#include "daemon/query/same_picture.hpp"
#include "libsig/match/copies/search/confirmation.hpp"

namespace akind {
namespace {

std::vector<sig::LookAlike> rank_by_codes(const Snapshot& snapshot, const Query& query,
                                          std::size_t count, const sig::RowSet& among) {
  const auto codes = std::mem_fn(&Signature::short_codes);
  std::vector<sig::LookAlike> found;
  for (const auto [row, score] :
       sig::rank(*query.order.ranking, snapshot.short_codes(), each_as(query.like, codes),
                 each_as(query.unlike, codes), count, among)) {
    found.push_back({row, score});
  }
  return found;
}

std::vector<sig::LookAlike> rank_by_look(const Snapshot& snapshot, const Query& query,
                                         std::size_t count, const sig::RowSet& among) {
  if (among.empty()) {
    return {};
  }
  const auto codes = [](const Signature& signature) { return signature.codes; };
  return sig::look_alikes(snapshot.model(), snapshot.codes(), each_as(query.like, codes),
                          each_as(query.unlike, codes), count, among);
}

std::vector<sig::LookAlike> rank_by_meaning(const Snapshot& snapshot, const Query& query,
                                            std::size_t count, const sig::RowSet& among) {
  const auto like = each_as(query.like, std::mem_fn(&Signature::as_example));
  const auto unlike = each_as(query.unlike, std::mem_fn(&Signature::as_example));
  const bool is_best = query.order.basis == Basis::kBest;
  return sig::search_meaning(snapshot.model(), snapshot.meanings(),
                             {like, unlike, query.words ? &*query.words : nullptr,
                              is_best ? sig::Blend::kWithLook : sig::Blend::kMeaningAlone},
                             count, among);
}

/// Keeps the order of each list, which is nearly but not quite that of its scores.
std::vector<sig::LookAlike> interleaved(std::span<const sig::LookAlike> one,
                                        std::span<const sig::LookAlike> other) {
  std::vector<sig::LookAlike> both;
  while (!one.empty() || !other.empty()) {
    auto& better = other.empty() || (!one.empty() && one[0].score >= other[0].score) ? one : other;
    both.push_back(better.front());
    better = better.subspan(1);
  }
  return both;
}

/// Takes the examples' own pictures out of `among`.
std::vector<Candidate> take_identical(const Query& query, sig::RowSet& among) {
  std::vector<Candidate> found;
  for (const Signature& example : query.like) {
    if (example.picture && among.contains(*example.picture)) {
      found.push_back({*example.picture, akin::Relation::kIdentical, 1, {}});
      among.erase(*example.picture);
    }
  }
  return found;
}

/// Takes copies out of `among`, and adds them to `found` until that has `count`.
void take_copies(const Snapshot& snapshot, const Query& query, std::size_t count,
                 sig::RowSet& among, std::vector<Candidate>& found) {
  const std::size_t identical = found.size();
  for (std::size_t at = 0; at < query.like.size() && identical < count; ++at) {
    const auto check = [&](PictureRow picture, const sig::Doubt& doubt) {
      return query.check ? query.check(at, picture, doubt) : sig::Findings{.is_same = true};
    };
    const auto may_be_same = [&](PictureRow picture) {
      return may_be_same_picture(query.like[at].info, snapshot.info(picture));
    };
    for (sig::Copy& copy : sig::find_sure_copies(snapshot.copies(), query.like[at].copy,
                                                 count - identical, among, check, may_be_same)) {
      snapshot.verify(copy.row, attribute::kCopySignature.id);
      found.push_back({copy.row, akin::Relation::kCopy, copy.verdict.score,
                       std::move(copy.verdict.differences)});
      among.erase(copy.row);
    }
  }
  std::ranges::stable_sort(std::span(found).subspan(identical), std::greater(), &Candidate::score);
  found.resize(std::min(found.size(), count));
}

std::vector<Candidate> best_candidates(const Snapshot& snapshot, const Query& query,
                                       std::size_t count, sig::RowSet& among) {
  std::vector<Candidate> found = take_identical(query, among);
  take_copies(snapshot, query, count, among, found);
  if (found.size() < count && !among.empty()) {
    for (const sig::LookAlike& alike :
         rank_pictures(snapshot, query, count - found.size(), among)) {
      found.push_back({alike.row, akin::Relation::kSimilar, alike.score, {}});
    }
  }
  return found;
}

std::vector<Candidate> ranked_candidates(const Snapshot& snapshot, const Query& query,
                                         std::size_t count, const sig::RowSet& among) {
  const std::vector<sig::LookAlike> ranked = rank_pictures(snapshot, query, count, among);

  // The order is the ranking's, but a match is still called what it is.
  sig::RowSet matches(among.rows(), false);
  for (const sig::LookAlike& match : ranked) {
    matches.insert(match.row);
  }
  std::vector<Candidate> same = take_identical(query, matches);
  take_copies(snapshot, query, ranked.size(), matches, same);
  std::unordered_map<PictureRow, Candidate> known;
  for (Candidate& candidate : same) {
    known[candidate.picture] = std::move(candidate);
  }

  std::vector<Candidate> found(ranked.size());
  std::ranges::transform(ranked, found.begin(), [&](const sig::LookAlike& match) {
    const auto named = known.find(match.row);
    Candidate candidate = named == known.end() ? Candidate{} : std::move(named->second);
    candidate.picture = match.row;
    candidate.score = match.score;
    return candidate;
  });
  return found;
}

}  // namespace

std::vector<Candidate> find_candidates(const Snapshot& snapshot, const Query& query,
                                       std::size_t count, sig::RowSet among) {
  for (const Signature& unwanted : query.unlike) {
    if (unwanted.picture) {
      among.erase(*unwanted.picture);
    }
  }
  if (among.empty()) {
    return {};
  }
  return puts_copies_first(query.order) ? best_candidates(snapshot, query, count, among)
                                        : ranked_candidates(snapshot, query, count, among);
}

std::vector<sig::LookAlike> rank_pictures(const Snapshot& snapshot, const Query& query,
                                          std::size_t count, const sig::RowSet& among) {
  if (query.order.ranking) {
    return rank_by_codes(snapshot, query, count, among);
  }
  const auto has_meaning = [](const Signature& example) { return example.meaning.has_value(); };
  if (query.order.basis == Basis::kLook || !std::ranges::all_of(query.like, has_meaning) ||
      !std::ranges::all_of(query.unlike, has_meaning)) {
    return rank_by_look(snapshot, query, count, among);
  }

  const sig::RowSet covered = covered_pictures(snapshot);
  std::vector<sig::LookAlike> found = rank_by_meaning(snapshot, query, count, among & covered);
  if (query.order.basis == Basis::kBest) {
    found = interleaved(found, rank_by_look(snapshot, query, count, among - covered));
    found.resize(std::min(found.size(), count));
  }
  return found;
}

}  // namespace akind
