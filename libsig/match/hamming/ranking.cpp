#include "libsig/match/hamming/ranking.hpp"

#include <algorithm>

#include "libsig/match/hamming/nearest.hpp"
#include "libsig/match/hamming/ranking_terms.hpp"

namespace sig {
namespace {

// The wanted examples together weigh at least this many times the unwanted ones, so that matches
// stay like the former rather than merely unlike the latter.
constexpr std::size_t kLikeOverUnlike = 2;

Level level_of(Ranking::Mix mix, const ShortCodeColumns& columns, std::span<const ShortCodes> like,
               std::span<const ShortCodes> unlike) {
  Level level;
  for (const RankingTerm& term : terms_of(mix, like, unlike)) {
    if (term.is_hash()) {
      level.wide.push_back({columns.hashes.data(), term.bits, term.weight});
    } else {
      level.narrow.push_back({columns.properties[term.code].data(),
                              static_cast<std::uint32_t>(term.bits), term.weight});
    }
  }
  return level;
}

/// Sorts by `key`, and leaves rows with equal keys in their order.
void sort_rows(std::vector<Neighbor>& rows, const auto& key) {
  for (Neighbor& neighbor : rows) {
    neighbor.distance = key(neighbor.row);
  }
  std::ranges::stable_sort(rows, {}, &Neighbor::distance);
}

}  // namespace

std::vector<RankingTerm> terms_of(Ranking::Mix mix, std::span<const ShortCodes> like,
                                  std::span<const ShortCodes> unlike) {
  std::vector<RankingTerm> terms;
  const auto add = [&](const ShortCodes& example, std::uint64_t flip, std::uint32_t weight) {
    for (std::size_t code = 0; code < example.properties.size(); ++code) {
      if (mix[code]) {
        terms.push_back(
            {code, static_cast<std::uint32_t>(example.properties[code] ^ flip), weight});
      }
    }
    if (mix[example.properties.size()]) {
      terms.push_back({example.properties.size(), example.hash ^ flip, weight});
    }
  };

  const std::size_t weight = (kLikeOverUnlike * unlike.size() + like.size() - 1) / like.size();
  for (const ShortCodes& example : like) {
    add(example, 0, std::max<std::size_t>(weight, 1));
  }
  for (const ShortCodes& example : unlike) {
    add(example, ~std::uint64_t{0}, 1);
  }
  return terms;
}

std::vector<Ranked> rank(const Ranking& ranking, const ShortCodeColumns& columns,
                         std::span<const ShortCodes> like, std::span<const ShortCodes> unlike,
                         std::size_t count, const RowSet& among) {
  std::vector<Neighbor> rows;
  Level leading;
  for (const Ranking::Stage& stage : ranking.stages) {
    const bool last = &stage == &ranking.stages.back();
    const std::size_t keep = last ? std::min(stage.keep, count) : stage.keep;
    leading = level_of(stage.levels.front(), columns, like, unlike);

    // Only the very first level reads every row: the rest of a hierarchy cannot lift a row past
    // one that is nearer by it.
    if (&stage == &ranking.stages.front()) {
      rows = nearest(leading, keep, among, Ties::kAll);
      sort_rows(rows, [&](Row row) { return columns.tie_breakers[row]; });
    }
    for (std::size_t depth = stage.levels.size(); depth-- > 0;) {
      const Level level = level_of(stage.levels[depth], columns, like, unlike);
      sort_rows(rows, [&](Row row) { return level.distance(row); });
    }
    rows.resize(std::min(rows.size(), keep));
  }

  const auto bits = static_cast<float>(leading.max_distance());
  std::vector<Ranked> ranked;
  ranked.reserve(rows.size());
  for (const Neighbor& neighbor : rows) {
    ranked.push_back({neighbor.row, 1 - neighbor.distance / bits});
  }
  return ranked;
}

}  // namespace sig
