#pragma once

#include <span>
#include <vector>

#include "libsig/meaning/network/tokens.hpp"

// The products in which both factors are floats.

namespace sig {

/// Feature `row` of each token of `products` becomes the dot product of that token of `tokens`
/// with that row of `rows`, which are whole panels of the same width.
void dot_products(std::span<const Line> rows, const Tokens& tokens, Tokens& products);

/// Multi-head attention with no mask. A key counts as often as `sizes` says, since it stands for
/// that many merged tokens. Returns how much attention each key got, from all heads and queries.
std::vector<float> attend(const Tokens& queries, const Tokens& keys, const Tokens& values,
                          std::span<const float> sizes, Tokens& mixed);

}  // namespace sig
