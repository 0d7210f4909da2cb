#include "libsig/meaning/network/transformer.hpp"

#include <cmath>

#include "libsig/meaning/network/attention.hpp"
#include "libsig/meaning/network/merging.hpp"
#include "libsig/meaning/network/quantize.hpp"
#include "libsig/meaning/pack_format.hpp"

namespace sig {

Tokens& Transformer::start(std::size_t count, std::size_t width) {
  tokens_.clear(count, width);
  sizes_.assign(count, 1);
  return tokens_;
}

void Transformer::attend(const Layer& layer) {
  make_keys_and_values(layer);
  add_attention(layer);
}

void Transformer::attend_from_first(const Layer& layer) {
  make_keys_and_values(layer);
  tokens_.reshape(1, tokens_.width());
  input_.reshape(1, tokens_.width());
  add_attention(layer);
}

void Transformer::attend_from_probe(const Layer& layer, std::span<const float> probe) {
  make_keys_and_values(layer);
  tokens_.clear(1, probe.size());
  tokens_.add(0, probe);
  quantize(tokens_, input_);
  tokens_.clear(1, probe.size());
  add_attention(layer);
}

void Transformer::merge_down_to(std::size_t count, std::size_t protected_count) {
  if (count >= tokens_.count()) {
    return;
  }
  const auto clusters = cluster_tokens(keys_, attention_, protected_count, count);
  sizes_ = sum_by_cluster(sizes_, clusters);
  merge_tokens(tokens_, attention_, clusters, queries_);
  std::swap(tokens_, queries_);
}

void Transformer::feed_forward(const Layer& layer) {
  quantize_normalized(tokens_, layer.feed_forward_norm, input_);
  apply(layer.expand, scratch_);
  quantize_gelu(scratch_, input_);
  apply(layer.contract, tokens_, Result::kIsAdded);
}

void Transformer::project(const LayerNorm& norm, const Linear& map) {
  quantize_normalized(tokens_, norm, input_);
  apply(map, tokens_);
}

Meaning Transformer::embedding() const {
  Meaning embedding{};
  float energy = 0;
  for (std::size_t feature = 0; feature < tokens_.width(); ++feature) {
    embedding[feature] = tokens_.at(0, feature);
    energy += embedding[feature] * embedding[feature];
  }
  require_sound(std::isnormal(energy));

  for (float& value : embedding) {
    value /= std::sqrt(energy);
  }
  return embedding;
}

void Transformer::apply(const Linear& map, Tokens& output, Result result) {
  output.reshape(input_.count(), map.bias.size());
  apply_linear_(map, input_, result, output);
}

void Transformer::make_keys_and_values(const Layer& layer) {
  quantize_normalized(tokens_, layer.attention_norm, input_);
  apply(layer.key, keys_);
  apply(layer.value, values_);
}

void Transformer::add_attention(const Layer& layer) {
  apply(layer.query, queries_);
  attention_ = sig::attend(queries_, keys_, values_, sizes_, scratch_);
  quantize(scratch_, input_);
  apply(layer.output, tokens_, Result::kIsAdded);
}

}  // namespace sig
