#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "libsig/meaning/embedding.hpp"

// What SigLIP's two towers are made of, with the publisher's names for the parts. The packer and
// the towers both go through this one list, so they cannot disagree about the order.

namespace sig {

inline constexpr std::size_t kHeadWidth = 64;
inline constexpr std::size_t kPatchSide = 16;
inline constexpr std::size_t kPatchValues = 3 * kPatchSide * kPatchSide;
inline constexpr std::size_t kPatchesAcross = kMeaningSide / kPatchSide;
inline constexpr std::size_t kPatches = kPatchesAcross * kPatchesAcross;
inline constexpr std::size_t kTextPlaces = 64;

/// A panel is this many rows of a matrix, transposed: the first value of each, then the second.
inline constexpr std::size_t kPanel = 16;

/// The sizes that a network is free to choose. Both towers have them.
struct Shape {
  bool is_supported() const;

  std::uint32_t width = 0;
  /// The width between the two halves of a feed-forward block.
  std::uint32_t inner = 0;
  std::uint32_t layers = 0;
  std::uint32_t vocabulary = 0;
};

/// A linear map whose matrix is quantized, as quantization.hpp says.
struct Linear {
  /// A row for each output.
  std::span<const std::uint8_t> levels;
  std::span<const float> scales;
  std::span<const float> bias;
};

struct LayerNorm {
  std::span<const float> gain;
  std::span<const float> bias;
};

struct Layer {
  LayerNorm attention_norm;
  Linear query;
  Linear key;
  Linear value;
  Linear output;
  LayerNorm feed_forward_norm;
  Linear expand;
  Linear contract;
};

struct PictureWeights {
  /// A row for each output, in panels. Not quantized: rounding would put noise on flat areas.
  std::span<const float> patch;
  std::span<const float> patch_bias;
  std::span<const float> positions;
  std::vector<Layer> layers;
  /// The one query of `pooling`.
  std::span<const float> probe;
  Layer pooling;
};

struct TextWeights {
  std::span<const float> positions;
  std::vector<Layer> layers;
  LayerNorm final_norm;
  Linear head;
};

/// The publisher's matrix `prefix` + "weight" with its `prefix` + "bias", or one of several equal
/// parts of them.
struct LinearName {
  std::string prefix;
  std::size_t part = 0;
  std::size_t parts = 1;
};

/// Is asked for each array in the order of the pack.
class WeightSource {
 public:
  virtual ~WeightSource() = default;

  virtual std::span<const float> floats(const std::string& name, std::size_t count) = 0;
  virtual std::span<const float> panels(const std::string& name, std::size_t rows,
                                        std::size_t columns) = 0;
  virtual Linear linear(const LinearName& name, std::size_t outputs, std::size_t inputs) = 0;
};

PictureWeights picture_weights(WeightSource& source, const Shape& shape);
TextWeights text_weights(WeightSource& source, const Shape& shape);

}  // namespace sig
