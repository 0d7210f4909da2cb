#include "libsig/match/similar/look_alikes.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

#include "libsig/match/hamming/nearest.hpp"

namespace sig {
namespace {

/// How many rows each stage hands on: a floor, and so many more for each match wanted.
constexpr std::size_t kHashFloor = 3000;
constexpr std::size_t kHashPerMatch = 12;
constexpr std::size_t kWideFloor = 400;
constexpr std::size_t kWidePerMatch = 4;

/// Examples to avoid count for less than those to follow, or the query would turn to their
/// opposite.
constexpr float kUnlikeWeight = 0.5F;

Embedding combine(std::span<const Codes> like, std::span<const Codes> unlike) {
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

std::vector<Row> keep_nearest_wide(std::span<const WideCode> codes, const WideCode& query,
                                   std::vector<Neighbor> rows, std::size_t count) {
  std::array<std::size_t, kDimensions + 1> at_distance{};
  for (Neighbor& neighbor : rows) {
    neighbor.distance = 0;
    for (std::size_t word = 0; word < query.size(); ++word) {
      neighbor.distance += std::popcount(codes[neighbor.row][word] ^ query[word]);
    }
    ++at_distance[neighbor.distance];
  }
  std::uint32_t limit = 0;
  for (std::size_t nearer = 0; limit < at_distance.size() && nearer < count; ++limit) {
    nearer += at_distance[limit];
  }
  std::vector<Row> kept;
  for (const Neighbor& neighbor : rows) {
    if (neighbor.distance < limit) {
      kept.push_back(neighbor.row);
    }
  }
  return kept;
}

}  // namespace

std::vector<LookAlike> look_alikes(const Model& model, const CodeColumns& columns,
                                   std::span<const Codes> like, std::span<const Codes> unlike,
                                   std::size_t count, const RowSet& among) {
  count = std::min(count, among.rows());
  const Codes query = model.codes_of(combine(like, unlike));
  const std::vector<Row> rows = keep_nearest_wide(
      columns.wide, query.wide,
      nearest(columns.hashes, query.hash, kHashFloor + kHashPerMatch * count, among, Ties::kAll),
      kWideFloor + kWidePerMatch * count);

  std::vector<LookAlike> matches;
  matches.reserve(rows.size());
  for (const Row row : rows) {
    matches.push_back({row, likeness(query.embedding, columns.embeddings[row])});
  }
  std::ranges::sort(matches, {}, [&](const LookAlike& match) {
    return std::tuple(-match.score, columns.hashes[match.row], match.row);
  });
  matches.resize(std::min(count, matches.size()));
  return matches;
}

float likeness(const Embedding& a, const Embedding& b) {
  std::int32_t product = 0;
  dot_products(a.data(), widened(b), std::span(&product, 1));
  const float cosine = std::clamp(product / (kDirectionLength * kDirectionLength), -1.0F, 1.0F);
  return (1 + cosine) * (1 + cosine) / 4;
}

}  // namespace sig
