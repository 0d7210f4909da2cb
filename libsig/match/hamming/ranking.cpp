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

/// Takes rows that are sorted by the first of `levels`, and drops those that tie with the last
/// of the first `keep` and cannot win that tie. Codes of real pictures tie by the thousand.
void drop_losers(std::vector<Neighbor>& rows, std::size_t keep, std::span<const Level> levels,
                 std::span<const std::uint32_t> tie_breakers) {
  auto tied = rows.begin();
  for (std::size_t depth = 1; depth <= levels.size() && rows.size() > keep; ++depth) {
    const auto last = rows.begin() + (keep - 1);
    tied = std::partition(tied, rows.end(), [cut_off = last->distance](const Neighbor& neighbor) {
      return neighbor.distance < cut_off;
    });
    for (Neighbor& neighbor : std::span(tied, rows.end())) {
      neighbor.distance =
          depth < levels.size() ? levels[depth].distance(neighbor.row) : tie_breakers[neighbor.row];
    }
    std::ranges::nth_element(tied, last, rows.end(), {}, &Neighbor::distance);
    const auto loses = [&](const Neighbor& other) { return other.distance > last->distance; };
    rows.erase(std::remove_if(last + 1, rows.end(), loses), rows.end());
  }
  std::ranges::sort(rows, {}, &Neighbor::row);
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
    std::vector<Level> levels(stage.levels.size());
    std::ranges::transform(stage.levels, levels.begin(),
                           [&](Ranking::Mix mix) { return level_of(mix, columns, like, unlike); });
    leading = levels.front();

    // Only the very first level reads every row: the rest of a hierarchy cannot lift a row past
    // one that is nearer by it.
    if (&stage == &ranking.stages.front()) {
      rows = nearest(leading, keep, among, Ties::kAll);
      drop_losers(rows, keep, levels, columns.tie_breakers);
      sort_rows(rows, [&](Row row) { return columns.tie_breakers[row]; });
    }
    for (std::size_t depth = levels.size(); depth-- > 0;) {
      sort_rows(rows, [&](Row row) { return levels[depth].distance(row); });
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
