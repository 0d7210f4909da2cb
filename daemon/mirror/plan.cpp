#include "daemon/mirror/plan.hpp"

#include <fmt/format.h>

#include "daemon/mirror/search_keys.hpp"
#include "daemon/query/candidates.hpp"
#include "daemon/query/filter.hpp"
#include "daemon/query/find_steps.hpp"
#include "daemon/query/meaning.hpp"
#include "daemon/refusal.hpp"
#include "libsig/match/copies/search/probes.hpp"
#include "libsig/match/hamming/ranking_terms.hpp"
#include "libsig/match/meaning/direction.hpp"
#include "libsig/match/similar/coarse_search.hpp"
#include "libsig/match/similar/neighborhood.hpp"

namespace akind {
namespace {

// A row takes 6 kB, and those of all shortlists must fit one request.
constexpr std::uint32_t kMostRows = 5000;

// Copies and the examples' own files leave a shortlist before it is ranked.
constexpr std::size_t kSpareRows = 32;

// Beside a database's scan, more vectors cost little. Among a million rows, this many times those
// of an index's own search keep 0.96 of the best 20, and not 0.93.
constexpr std::size_t kLookReach = 3;

// The best ranking lifts what also looks alike, from this many times as far down by meaning.
constexpr std::size_t kBlendReach = 3;

struct Wanted {
  std::span<const Signature> like;
  std::span<const Signature> unlike;
  std::size_t count = 0;

  std::uint32_t rows_to_rank() const {
    return std::max(count, sig::kNeighborhood) + like.size() + unlike.size() + kSpareRows;
  }
};

/// A database has only plain Hamming distances. Twice a weighted one is, but for a constant, the
/// sum of three: to the signs, and to those with the bits flipped that lack a one, or a two.
template <std::size_t kWords>
std::vector<akin::CodeDistance> weighted_distances(const char* name,
                                                   const sig::WeightedCode<kWords>& code) {
  const auto signs_where = [&](const std::array<std::uint64_t, kWords>& kept) {
    std::string bits;
    for (std::size_t bit = 0; bit < 64 * kWords; ++bit) {
      bits += ((code.signs[bit / 64] ^ ~kept[bit / 64]) >> bit % 64 & 1) != 0 ? '1' : '0';
    }
    return bits;
  };
  std::array<std::uint64_t, kWords> all{};
  all.fill(~std::uint64_t{0});
  return {{name, signs_where(all), 3},
          {name, signs_where(code.ones), 1},
          {name, signs_where(code.twos), 2}};
}

akin::Shortlist by_look(const Wanted& wanted) {
  const auto codes = [](const Signature& signature) { return signature.codes; };
  std::array<float, sig::kDimensions> direction{};
  std::ranges::copy(sig::combine(each_as(wanted.like, codes), each_as(wanted.unlike, codes)),
                    direction.begin());
  return {.distances = weighted_distances("look", sig::WeightedWideCode(direction)),
          .scanned = static_cast<std::uint32_t>(
              kLookReach * sig::Shortlists::for_count(wanted.rows_to_rank(), 0).second),
          .vector = "look",
          .direction = {direction.begin(), direction.end()},
          .kept = wanted.rows_to_rank()};
}

akin::Shortlist by_meaning(const Wanted& wanted, const ReadQuery& query) {
  const auto like = each_as(wanted.like, std::mem_fn(&Signature::as_example));
  const auto unlike = each_as(wanted.unlike, std::mem_fn(&Signature::as_example));
  const std::optional<sig::Words> words(query.words);
  const sig::Meaning direction =
      sig::normalized(sig::direction_of({like, unlike, words ? &*words : nullptr}));
  const std::size_t reach = query.order.basis == Basis::kBest ? kBlendReach - 1 : 0;
  return {.distances = weighted_distances(
              "meaning", sig::WeightedCode<sig::MeaningCodes::kFineWords>(direction)),
          .scanned =
              static_cast<std::uint32_t>(sig::meaning_shortlists(wanted.rows_to_rank(), 0).second),
          .vector = "meaning",
          .direction = {direction.begin(), direction.end()},
          .by_product = like.empty(),
          .kept = static_cast<std::uint32_t>(wanted.rows_to_rank() + reach * sig::kNeighborhood)};
}

/// The first stage. The others read only what that keeps.
akin::Shortlist by_codes(const Wanted& wanted, const sig::Ranking& ranking) {
  const sig::Ranking::Stage& stage = ranking.stages.front();
  const std::size_t rows = ranking.stages.size() > 1
                               ? stage.keep
                               : std::min<std::size_t>(stage.keep, wanted.rows_to_rank());
  if (ranking.stages.size() > 1 && rows > kMostRows) {
    refuse(akin::ErrorCode::kTooLarge, "in a catalogue, a ranking's first stage keeps {} at most",
           kMostRows);
  }

  const auto codes = std::mem_fn(&Signature::short_codes);
  akin::Shortlist shortlist;
  shortlist.scanned = shortlist.kept = rows + wanted.like.size() + wanted.unlike.size();
  for (std::uint32_t level = 0; level < stage.levels.size(); ++level) {
    for (const sig::RankingTerm& term : sig::terms_of(
             stage.levels[level], each_as(wanted.like, codes), each_as(wanted.unlike, codes))) {
      shortlist.distances.push_back({std::string(sig::Ranking::kCodeNames[term.code]),
                                     fmt::format("{:0{}b}", term.bits, term.width()), term.weight,
                                     level});
    }
  }
  return shortlist;
}

/// As rank_pictures() goes about it.
std::vector<akin::Shortlist> shortlists_for(const Wanted& wanted, const ReadQuery& query) {
  if (query.order.ranking) {
    return {by_codes(wanted, *query.order.ranking)};
  }
  const auto has_meaning = [](const Example& one) { return one.signature.meaning.has_value(); };
  if (query.order.basis == Basis::kLook || !std::ranges::all_of(query.examples, has_meaning)) {
    return {by_look(wanted)};
  }
  std::vector shortlists{by_meaning(wanted, query)};
  if (query.order.basis == Basis::kBest) {
    shortlists.emplace_back(by_look(wanted)).uncovered = true;
  }
  return shortlists;
}

void add_probes(const Signature& example, std::vector<akin::KeyProbe>& added) {
  const sig::copies::Probes probes(example.copy.sketch);
  for (std::size_t kind = 0; kind < sig::kKeypointKinds; ++kind) {
    const std::size_t count = std::min(probes.counts[kind], sig::copies::Probes::kScanned);
    for (const sig::Keypoint& keypoint : std::span(probes.keypoints[kind]).first(count)) {
      added.push_back({keypoint_key(kind, keypoint), ~keypoint.stable});
    }
  }
}

}  // namespace

ReadQuery read_query(const akin::Find& request, const Context& context) {
  if (request.count == 0 || request.count > kMostRows) {
    refuse(akin::ErrorCode::kBadRequest, "the count of matches must be from 1 to {}", kMostRows);
  }
  if (request.stack || request.cursor) {
    refuse(akin::ErrorCode::kBadRequest, "a search of a catalogue takes no stack and no cursor");
  }
  const std::shared_ptr<const View> view = context.indexer.view();
  ReadQuery query{.examples = {}, .words = {}, .order = order_of(request, *view)};
  query.examples = read_examples(request, *view, context);
  for (Example& example : query.examples) {
    Signature& signature = example.signature;
    signature.codes = sig::Model::built_in()->encode(signature.appearance.descriptor);
  }
  if (query.order.may_use_meaning()) {
    add_meanings(query.examples, query.order, *view, context);
  }
  if (has_words(request)) {
    query.words = read_words(request.words, *view, context.pool);
  }
  return query;
}

akin::SearchPlan plan_search(const akin::PlanSearch& request, const ReadQuery& query) {
  akin::SearchPlan plan;
  plan.space = search_space();
  if (query.words) {
    plan.words.assign(query.words->begin(), query.words->end());
  }
  const Filter filter(request.query);
  std::ranges::copy_if(request.cameras, std::back_inserter(plan.cameras),
                       [&](const std::string& name) { return filter.passes_camera(name); });

  std::vector<Signature> signatures;
  std::ranges::transform(query.examples, std::back_inserter(signatures), &Example::signature);
  const std::size_t liked = request.query.examples.size();
  const Wanted wanted{std::span(signatures).first(liked), std::span(signatures).subspan(liked),
                      request.query.count};
  plan.shortlists = shortlists_for(wanted, query);
  if (puts_copies_first(query.order)) {
    for (const Signature& example : wanted.like) {
      add_probes(example, plan.probes);
    }
  }
  return plan;
}

}  // namespace akind
