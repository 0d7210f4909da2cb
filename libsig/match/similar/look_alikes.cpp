#include "libsig/match/similar/look_alikes.hpp"

#include <algorithm>
#include <tuple>

#include "libsig/match/similar/coarse_search.hpp"
#include "libsig/match/similar/neighborhood.hpp"

namespace sig {
namespace {

/// How many rows each stage hands on: a floor, and so many more for each match wanted. The hash
/// tells little, so it also hands on a share of the collection.
constexpr std::size_t kHashFloor = 20'000;
constexpr std::size_t kHashPerMatch = 12;
constexpr std::size_t kRowsPerHashKept = 100;
constexpr std::size_t kWideFloor = 2000;
constexpr std::size_t kWidePerMatch = 4;

/// The best `count` of `rows` by their embeddings, best first, each with its cosine in place of a
/// score.
std::vector<LookAlike> nearest_embeddings(const CodeColumns& columns, const Embedding& query,
                                          std::size_t count, std::span<const Row> rows) {
  struct Candidate {
    std::int32_t product;
    Row row;
  };
  const auto wide_query = widened(query);
  std::vector<Candidate> candidates(rows.size());
  for (std::size_t at = 0; at < rows.size(); ++at) {
    fetch_ahead(columns.embeddings, rows, at);
    candidates[at].row = rows[at];
    dot_products(columns.embeddings[rows[at]].data(), wide_query, {&candidates[at].product, 1});
  }

  const auto better = [&](Candidate a, Candidate b) {
    if (a.product != b.product) {
      return a.product > b.product;
    }
    return std::tie(columns.embeddings[a.row], a.row) < std::tie(columns.embeddings[b.row], b.row);
  };
  const auto last = candidates.begin() + std::min(count, candidates.size());
  std::nth_element(candidates.begin(), last, candidates.end(), better);
  std::sort(candidates.begin(), last, better);

  std::vector<LookAlike> matches(last - candidates.begin());
  std::transform(candidates.begin(), last, matches.begin(), [](Candidate candidate) {
    return LookAlike{candidate.row, cosine_of(candidate.product)};
  });
  return matches;
}

}  // namespace

std::vector<HashBlock> to_hash_blocks(std::span<const std::uint64_t> hashes) {
  constexpr std::size_t kRows = RowSet::kWordBits;
  std::vector<HashBlock> blocks(hashes.size() / kRows);
  for (std::size_t row = 0; row < blocks.size() * kRows; ++row) {
    for (std::size_t byte = 0; byte < sizeof(std::uint64_t); ++byte) {
      blocks[row / kRows][byte][row % kRows] = hashes[row] >> 8 * byte;
    }
  }
  return blocks;
}

Embedding combine(std::span<const Codes> like, std::span<const Codes> unlike) {
  // Rounding it again would give other scores than likeness() does.
  if (like.size() == 1 && unlike.empty()) {
    return like.front().embedding;
  }
  std::array<float, kDimensions> sum{};
  const auto add = [&sum](std::span<const Codes> examples, float weight) {
    for (const Codes& example : examples) {
      for (std::size_t at = 0; at < kDimensions; ++at) {
        sum[at] += weight / examples.size() * example.embedding[at];
      }
    }
  };
  add(like, 1);
  add(unlike, -kUnlikeWeight);
  return to_direction(sum);
}

std::vector<Row> look_shortlist(const Model& model, const CodeColumns& columns,
                                const Embedding& query, const RowSet& among,
                                Shortlists shortlists) {
  const WeightedHash hash(model.weights().hash(widened(query)));
  std::array<float, kDimensions> elements{};
  std::ranges::copy(query, elements.begin());
  return shortlist_of_rows(
      columns.wide, WeightedWideCode(elements), shortlists.second,
      shortlist_of_all({columns.hashes}, hash, shortlists.first, among, columns.hash_blocks));
}

Shortlists Shortlists::for_count(std::size_t count, std::size_t rows) {
  const std::size_t wanted = std::clamp<std::size_t>(count, kNeighborhood, UINT32_MAX);
  return {kHashFloor + kHashPerMatch * wanted + rows / kRowsPerHashKept,
          kWideFloor + kWidePerMatch * wanted};
}

std::vector<LookAlike> look_alikes(const Model& model, const CodeColumns& columns,
                                   std::span<const Codes> like, std::span<const Codes> unlike,
                                   std::size_t count, const RowSet& among) {
  return look_alikes(model, columns, like, unlike, count, among,
                     Shortlists::for_count(count, among.rows()));
}

std::vector<LookAlike> look_alikes(const Model& model, const CodeColumns& columns,
                                   std::span<const Codes> like, std::span<const Codes> unlike,
                                   std::size_t count, const RowSet& among, Shortlists shortlists) {
  const Embedding query = combine(like, unlike);
  std::vector<LookAlike> matches =
      nearest_embeddings(columns, query, std::max(count, kNeighborhood),
                         look_shortlist(model, columns, query, among, shortlists));

  // Side by side, several are measured in one go.
  std::vector<Embedding> earlier;
  earlier.reserve(kNeighborhood);
  reorder_by_neighborhood(matches, [&](auto /*others*/, Row row, std::span<float> cosines) {
    std::array<std::int32_t, kNeighborhood> products;
    earlier.push_back(columns.embeddings[row]);
    dot_products(earlier.front().data(), widened(earlier.back()),
                 std::span(products).first(cosines.size()));
    std::transform(products.begin(), products.begin() + cosines.size(), cosines.begin(), cosine_of);
  });
  matches.resize(std::min(count, matches.size()));
  for (LookAlike& match : matches) {
    match.score = score_of(match.score);
  }
  return matches;
}

float likeness(const Embedding& a, const Embedding& b) {
  std::int32_t product = 0;
  dot_products(a.data(), widened(b), {&product, 1});
  return score_of(cosine_of(product));
}

}  // namespace sig
