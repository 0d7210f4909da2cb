#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "libsig/meaning/network/tokens.hpp"

// Token merging (Bolya et al., 2023), with Ward's clustering in place of bipartite matching. A
// token weighs as much as the attention that it gets, so those that no other looks at are merged
// first.

namespace sig {

/// Groups the tokens whose `keys` point alike into `count` clusters, and returns each token's.
/// Clusters are numbered in the order of their first tokens. The first `protected_count` tokens,
/// which must be fewer than `count`, stay alone. `weights` must be positive.
std::vector<std::size_t> cluster_tokens(const Tokens& keys, std::span<const float> weights,
                                        std::size_t protected_count, std::size_t count);

/// For each cluster, the sum of its tokens' `values`.
std::vector<float> sum_by_cluster(std::span<const float> values,
                                  std::span<const std::size_t> clusters);

/// Makes a token of `merged` for each cluster: the weighted mean of its `tokens`.
void merge_tokens(const Tokens& tokens, std::span<const float> weights,
                  std::span<const std::size_t> clusters, Tokens& merged);

}  // namespace sig
