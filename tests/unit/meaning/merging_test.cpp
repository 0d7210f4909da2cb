#include "libsig/meaning/network/merging.hpp"

#include "tests/unit/catch.hpp"
#include "tests/unit/meaning/matrices.hpp"

namespace {

struct Cluster {
  void absorb(const Cluster& other) {
    for (std::size_t at = 0; at < mean.size(); ++at) {
      mean[at] = (weight * mean[at] + other.weight * other.mean[at]) / (weight + other.weight);
    }
    weight += other.weight;
    tokens.insert(tokens.end(), other.tokens.begin(), other.tokens.end());
  }

  double cost_with(const Cluster& other) const {
    const double distance =
        dot(mean, mean) + dot(other.mean, other.mean) - 2 * dot(mean, other.mean);
    return distance * weight * other.weight / (weight + other.weight);
  }

  Row mean;
  double weight;
  std::vector<std::size_t> tokens;
};

/// Ward's clustering from its definition, for keys of one head.
std::vector<std::size_t> plain_clusters(const Matrix& keys, const Row& weights,
                                        std::size_t protected_count, std::size_t count) {
  std::vector<Cluster> clusters;
  for (std::size_t token = 0; token < keys.size(); ++token) {
    clusters.push_back({keys[token], weights[token], {token}});
    for (float& value : clusters.back().mean) {
      value /= std::sqrt(dot(keys[token], keys[token]));
    }
  }

  while (clusters.size() > count) {
    std::tuple<double, std::size_t, std::size_t> best{INFINITY, 0, 0};
    for (std::size_t a = protected_count; a < clusters.size(); ++a) {
      for (std::size_t b = a + 1; b < clusters.size(); ++b) {
        best = std::min(best, {clusters[a].cost_with(clusters[b]), a, b});
      }
    }
    const auto [cost, kept, gone] = best;
    clusters[kept].absorb(clusters[gone]);
    clusters.erase(clusters.begin() + gone);
  }

  std::vector<std::size_t> numbers(keys.size());
  for (std::size_t number = 0; number < count; ++number) {
    for (const std::size_t token : clusters[number].tokens) {
      numbers[token] = number;
    }
  }
  return numbers;
}

}  // namespace

TEST_CASE("Tokens are clustered as Ward's criterion says, apart from the protected ones") {
  std::mt19937 random(GENERATE(range(0, 12)));
  const Matrix keys = random_matrix(20 + random() % 20, sig::kHeadWidth, random);
  Row weights(keys.size());
  std::ranges::generate(weights, [&] { return std::lognormal_distribution<float>()(random); });
  const std::size_t protected_count = random() % 4;
  const std::size_t count = protected_count + 1 + random() % 16;

  CHECK(sig::cluster_tokens(tokens_of(keys), weights, protected_count, count) ==
        plain_clusters(keys, weights, protected_count, count));
}

TEST_CASE("Tokens that are all the same, or all zero, still come down to the count asked for") {
  const Matrix keys(40, Row(2 * sig::kHeadWidth, GENERATE(0.0F, 1.0F)));
  const auto clusters = sig::cluster_tokens(tokens_of(keys), Row(keys.size(), 1), 0, 16);
  CHECK(std::ranges::max(clusters) == 15);
}

TEST_CASE("A merged token is the weighted mean of its parts") {
  const auto flat = [](float value) { return Row(2 * sig::kHeadWidth, value); };
  const Row weights{3, 5, 1};
  const std::vector<std::size_t> clusters{0, 1, 0};

  sig::Tokens merged;
  sig::merge_tokens(tokens_of({flat(4), flat(-1), flat(8)}), weights, clusters, merged);
  CHECK(merged.count() == 2);
  CHECK(largest_difference(merged, {flat(5), flat(-1)}) == 0);
  CHECK(sig::sum_by_cluster(weights, clusters) == Row{4, 5});
}
