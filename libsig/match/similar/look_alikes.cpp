#include "libsig/match/similar/look_alikes.hpp"

#include <algorithm>
#include <tuple>

#include "libsig/match/similar/coarse_search.hpp"
#include "libsig/match/similar/neighborhood.hpp"

namespace sig {
namespace {

/// How many of the best rows are reordered by their likeness to each other.
constexpr std::size_t kNeighborhood = 128;

/// How many rows each stage hands on: a floor, and so many more for each match wanted. The hash
/// tells little, so it also hands on a share of the collection.
constexpr std::size_t kHashFloor = 20'000;
constexpr std::size_t kHashPerMatch = 12;
constexpr std::size_t kRowsPerHashKept = 100;
constexpr std::size_t kWideFloor = 2000;
constexpr std::size_t kWidePerMatch = 4;

/// Examples to avoid count for less than those to follow, or the query would turn to their
/// opposite.
constexpr float kUnlikeWeight = 0.5F;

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

/// Asks for the value of a row some way ahead. Rows lie far apart, so each is a cache miss.
template <typename Value>
void fetch_ahead(std::span<const Value> column, std::span<const Row> rows, std::size_t at) {
  constexpr std::size_t kAhead = 16;
  constexpr std::size_t kCacheLine = 64;
  if (at + kAhead < rows.size()) {
    const auto* bytes = reinterpret_cast<const char*>(&column[rows[at + kAhead]]);
    for (std::size_t offset = 0; offset < sizeof(Value); offset += kCacheLine) {
      __builtin_prefetch(bytes + offset);
    }
  }
}

/// Spreads the scores of unrelated pictures, whose cosines lie around zero, less than those of
/// related ones, and never makes two cosines equal.
float score_of(std::int32_t product) {
  const float agreement = (1 + cosine_of(product)) / 2;
  return agreement * agreement;
}

/// The best `count` of `rows` by their embeddings, best first.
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
    return LookAlike{candidate.row, score_of(candidate.product)};
  });
  return matches;
}

/// A score belongs to its pair, and moves with its row.
void reorder_by_neighborhood(std::span<const Embedding> embeddings, const Embedding& query,
                             std::span<LookAlike> matches) {
  const std::vector<LookAlike> before(matches.begin(), matches.end());
  std::vector<Embedding> candidates;
  candidates.reserve(matches.size());
  for (const LookAlike& match : matches) {
    candidates.push_back(embeddings[match.row]);
  }
  const std::vector<std::size_t> order = order_by_neighborhood(query, candidates);
  for (std::size_t at = 0; at < matches.size(); ++at) {
    matches[at] = before[order[at]];
  }
}

}  // namespace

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
  const WeightedHash hash(model.weights().hash(widened(query)));
  std::array<float, kDimensions> elements{};
  std::ranges::copy(query, elements.begin());
  const std::vector<Row> rows =
      shortlist_by_wide_code(columns.wide, WeightedWideCode(elements), shortlists.by_wide_code,
                             shortlist_by_hash(columns.hashes, hash, shortlists.by_hash, among));

  std::vector<LookAlike> matches =
      nearest_embeddings(columns, query, std::max(count, kNeighborhood), rows);
  reorder_by_neighborhood(columns.embeddings, query,
                          std::span(matches).first(std::min(kNeighborhood, matches.size())));
  matches.resize(std::min(count, matches.size()));
  return matches;
}

float likeness(const Embedding& a, const Embedding& b) {
  std::int32_t product = 0;
  dot_products(a.data(), widened(b), {&product, 1});
  return score_of(product);
}

}  // namespace sig
