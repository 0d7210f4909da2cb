#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "libsig/meaning/embedding.hpp"
#include "libsig/meaning/network/linear.hpp"
#include "libsig/meaning/network/tokens.hpp"

namespace sig {

/// Tokens on their way through pre-norm transformer layers, and the memory for that. A layer is
/// attend(), or one of its two variants, and then feed_forward().
class Transformer {
 public:
  /// Starts anew with `count` tokens of zeros, which the caller fills in.
  Tokens& start(std::size_t count, std::size_t width);

  void attend(const Layer& layer);

  /// Drops all tokens but the first, which still attends to them all.
  void attend_from_first(const Layer& layer);

  /// Replaces the tokens by one: what `probe` finds in them.
  void attend_from_probe(const Layer& layer, std::span<const float> probe);

  /// Leaves at most `count` tokens, going by the last attend(). The first `protected_count`, which
  /// must be fewer, stay as they are.
  void merge_down_to(std::size_t count, std::size_t protected_count = 0);

  void feed_forward(const Layer& layer);

  /// Replaces each token by `map` of its normalized self.
  void project(const LayerNorm& norm, const Linear& map);

  /// The first token, at unit length. Throws BadPack if it has no direction.
  Meaning embedding() const;

 private:
  void apply(const Linear& map, Tokens& output, Result result = Result::kReplaces);
  void make_keys_and_values(const Layer& layer);
  void add_attention(const Layer& layer);

  ApplyLinear apply_linear_ = fastest_linear();

  Tokens tokens_;
  /// How many of the first tokens each one stands for.
  std::vector<float> sizes_;
  /// How much attention each one got.
  std::vector<float> attention_;

  /// The input of the next apply().
  QuantizedTokens input_;
  Tokens queries_;
  Tokens keys_;
  Tokens values_;
  Tokens scratch_;
};

}  // namespace sig
