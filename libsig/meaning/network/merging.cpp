#include "libsig/meaning/network/merging.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "libsig/meaning/network/attention.hpp"

namespace sig {
namespace {

constexpr float kNever = std::numeric_limits<float>::infinity();

/// The direction of each token's keys, added up over the heads.
Tokens key_directions(const Tokens& keys) {
  Tokens directions;
  directions.clear(keys.count(), kHeadWidth);
  for (std::size_t panel = 0; panel < keys.panels(); ++panel) {
    const std::span<Line> sums(directions.panel(panel), kHeadWidth);
    for (std::size_t at = 0; at < keys.width(); ++at) {
      Line& sum = sums[at % kHeadWidth];
      std::ranges::transform(sum, keys.panel(panel)[at], sum.begin(), std::plus());
    }

    for (std::size_t lane = 0; lane < kPanel; ++lane) {
      float energy = std::numeric_limits<float>::min();
      for (const Line& sum : sums) {
        energy += sum[lane] * sum[lane];
      }
      const float factor = 1 / std::sqrt(energy);
      for (Line& sum : sums) {
        sum[lane] *= factor;
      }
    }
  }
  return directions;
}

/// Agglomerative clustering by Ward's criterion. A cluster is named after its first token.
class WardClusters {
 public:
  /// `cosines` has those between all pairs of tokens.
  WardClusters(const Tokens& cosines, std::span<const float> weights, std::size_t protected_count)
      : weights_(weights.begin(), weights.end()),
        costs_(size() * size(), kNever),
        nearest_(size()),
        parents_(size()) {
    std::iota(parents_.begin(), parents_.end(), 0);
    for (std::size_t a = protected_count; a < size(); ++a) {
      for (std::size_t b = protected_count; b < size(); ++b) {
        const float weight = weights[a] * weights[b] / (weights[a] + weights[b]);
        cost(a, b) = weight * (1 - cosines.at(b, a));
      }
      cost(a, a) = kNever;
      find_nearest(a);
    }
  }

  void join_cheapest_pair() {
    std::size_t cheapest = 0;
    for (std::size_t a = 0; a < size(); ++a) {
      cheapest = cost(a, nearest_[a]) < cost(cheapest, nearest_[cheapest]) ? a : cheapest;
    }
    join(std::min(cheapest, nearest_[cheapest]), std::max(cheapest, nearest_[cheapest]));
  }

  std::vector<std::size_t> numbers() const {
    std::vector<std::size_t> numbers(size());
    std::size_t count = 0;
    for (std::size_t token = 0; token < size(); ++token) {
      numbers[token] = parents_[token] == token ? count++ : numbers[parents_[token]];
    }
    return numbers;
  }

 private:
  std::size_t size() const { return weights_.size(); }
  float& cost(std::size_t a, std::size_t b) { return costs_[a * size() + b]; }

  void find_nearest(std::size_t a) {
    const std::span row(&cost(a, 0), size());
    nearest_[a] = std::ranges::min_element(row) - row.begin();
  }

  void join(std::size_t kept, std::size_t gone) {
    // By the formula of Lance and Williams, under which kNever stays kNever.
    const float between = cost(kept, gone);
    for (std::size_t other = 0; other < size(); ++other) {
      const float sum = (weights_[kept] + weights_[other]) * cost(kept, other) +
                        (weights_[gone] + weights_[other]) * cost(gone, other) -
                        weights_[other] * between;
      cost(kept, other) = sum / (weights_[kept] + weights_[gone] + weights_[other]);
      cost(other, kept) = cost(kept, other);
      cost(gone, other) = kNever;
      cost(other, gone) = kNever;
    }
    weights_[kept] += weights_[gone];
    parents_[gone] = kept;

    // A joined cluster is no nearer to a third than the nearer of its parts was.
    for (std::size_t other = 0; other < size(); ++other) {
      const bool is_stale = other == kept || nearest_[other] == kept || nearest_[other] == gone;
      if (is_stale && parents_[other] == other) {
        find_nearest(other);
      }
    }
  }

  std::vector<float> weights_;
  /// What joining each pair would add to the weighted variance within clusters.
  std::vector<float> costs_;
  std::vector<std::size_t> nearest_;
  /// For each token, itself or an earlier one of its cluster.
  std::vector<std::size_t> parents_;
};

}  // namespace

std::vector<std::size_t> cluster_tokens(const Tokens& keys, std::span<const float> weights,
                                        std::size_t protected_count, std::size_t count) {
  const Tokens directions = key_directions(keys);
  Tokens cosines;
  dot_products({directions.panel(0), directions.panels() * kHeadWidth}, directions, cosines);

  WardClusters clusters(cosines, weights, protected_count);
  for (std::size_t left = keys.count(); left > count; --left) {
    clusters.join_cheapest_pair();
  }
  return clusters.numbers();
}

std::vector<float> sum_by_cluster(std::span<const float> values,
                                  std::span<const std::size_t> clusters) {
  std::vector<float> sums(std::ranges::max(clusters) + 1);
  for (std::size_t token = 0; token < values.size(); ++token) {
    sums[clusters[token]] += values[token];
  }
  return sums;
}

void merge_tokens(const Tokens& tokens, std::span<const float> weights,
                  std::span<const std::size_t> clusters, Tokens& merged) {
  const std::vector<float> totals = sum_by_cluster(weights, clusters);
  merged.clear(totals.size(), tokens.width());

  // In stretches of features, since two whole panels do not fit the first-level cache.
  for (std::size_t start = 0; start < tokens.width(); start += kHeadWidth) {
    for (std::size_t token = 0; token < tokens.count(); ++token) {
      const std::size_t cluster = clusters[token];
      const float share = weights[token] / totals[cluster];
      for (std::size_t feature = start; feature < start + kHeadWidth; ++feature) {
        merged.at(cluster, feature) += share * tokens.at(token, feature);
      }
    }
  }
}

}  // namespace sig
