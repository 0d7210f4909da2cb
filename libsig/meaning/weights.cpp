#include "libsig/meaning/weights.hpp"

namespace sig {
namespace {

// Far above any network of this width, and low enough that no size overflows.
constexpr std::uint32_t kMaxInner = 1 << 14;
constexpr std::uint32_t kMaxLayers = 64;
constexpr std::uint32_t kMaxVocabulary = 1 << 20;

LayerNorm layer_norm(WeightSource& source, const Shape& shape, const std::string& prefix) {
  return {source.floats(prefix + "weight", shape.width),
          source.floats(prefix + "bias", shape.width)};
}

std::vector<Layer> encoder(WeightSource& source, const Shape& shape, const std::string& tower) {
  const std::size_t width = shape.width;
  std::vector<Layer> layers;
  for (std::size_t number = 0; number < shape.layers; ++number) {
    const std::string layer = tower + "encoder.layers." + std::to_string(number) + ".";
    layers.push_back({
        .attention_norm = layer_norm(source, shape, layer + "layer_norm1."),
        .query = source.linear({layer + "self_attn.q_proj."}, width, width),
        .key = source.linear({layer + "self_attn.k_proj."}, width, width),
        .value = source.linear({layer + "self_attn.v_proj."}, width, width),
        .output = source.linear({layer + "self_attn.out_proj."}, width, width),
        .feed_forward_norm = layer_norm(source, shape, layer + "layer_norm2."),
        .expand = source.linear({layer + "mlp.fc1."}, shape.inner, width),
        .contract = source.linear({layer + "mlp.fc2."}, width, shape.inner),
    });
  }
  return layers;
}

Layer pooling(WeightSource& source, const Shape& shape) {
  const std::size_t width = shape.width;
  const std::string head = "vision_model.head.";
  return {
      .attention_norm = layer_norm(source, shape, "vision_model.post_layernorm."),
      .query = source.linear({head + "attention.in_proj_", 0, 3}, width, width),
      .key = source.linear({head + "attention.in_proj_", 1, 3}, width, width),
      .value = source.linear({head + "attention.in_proj_", 2, 3}, width, width),
      .output = source.linear({head + "attention.out_proj."}, width, width),
      .feed_forward_norm = layer_norm(source, shape, head + "layernorm."),
      .expand = source.linear({head + "mlp.fc1."}, shape.inner, width),
      .contract = source.linear({head + "mlp.fc2."}, width, shape.inner),
  };
}

}  // namespace

bool Shape::is_supported() const {
  const auto is_whole_heads = [](std::size_t size, std::size_t most) {
    return size > 0 && size <= most && size % kHeadWidth == 0;
  };
  return is_whole_heads(width, kMeaningDimensions) && is_whole_heads(inner, kMaxInner) &&
         layers > 0 && layers <= kMaxLayers && vocabulary > 1 && vocabulary <= kMaxVocabulary;
}

PictureWeights picture_weights(WeightSource& source, const Shape& shape) {
  const std::string embeddings = "vision_model.embeddings.";
  return {
      .patch = source.panels(embeddings + "patch_embedding.weight", shape.width, kPatchValues),
      .patch_bias = source.floats(embeddings + "patch_embedding.bias", shape.width),
      .positions = source.floats(embeddings + "position_embedding.weight", kPatches * shape.width),
      .layers = encoder(source, shape, "vision_model."),
      .probe = source.floats("vision_model.head.probe", shape.width),
      .pooling = pooling(source, shape),
  };
}

TextWeights text_weights(WeightSource& source, const Shape& shape) {
  return {
      .positions = source.floats("text_model.embeddings.position_embedding.weight",
                                 kTextPlaces * shape.width),
      .layers = encoder(source, shape, "text_model."),
      .final_norm = layer_norm(source, shape, "text_model.final_layer_norm."),
      .head = source.linear({"text_model.head."}, shape.width, shape.width),
  };
}

}  // namespace sig
