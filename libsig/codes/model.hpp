#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <tl/expected.hpp>
#include <vector>

#include "libsig/codes/appearance.hpp"
#include "libsig/codes/meaning.hpp"
#include "libsig/codes/projection.hpp"

namespace sig {

using WideCode = std::array<std::uint64_t, 4>;

/// A descriptor in the space where the model measures likeness.
using Embedding = Direction;

/// What a model derives from a descriptor, coarse to fine. Any bit pattern is safe to use.
struct Codes {
  std::uint64_t hash = 0;
  WideCode wide{};
  Embedding embedding{};
};

inline constexpr std::size_t kHashBits = 64;

/// Bit i is set where value i is above zero.
template <typename Value>
std::uint64_t sign_bits(std::span<const Value, 64> values) {
  std::uint64_t bits = 0;
  for (std::size_t bit = 0; bit < values.size(); ++bit) {
    bits |= std::uint64_t{values[bit] > 0} << bit;
  }
  return bits;
}

template <typename Value, std::size_t kBits>
std::array<std::uint64_t, kBits / 64> signs_of(const std::array<Value, kBits>& values) {
  std::array<std::uint64_t, kBits / 64> code;
  for (std::size_t word = 0; word < code.size(); ++word) {
    code[word] = sign_bits(std::span(values).subspan(64 * word).template first<64>());
  }
  return code;
}

/// All that a model knows, whichever trainer fitted it.
struct ModelWeights {
  /// From the descriptor. Its outputs vary about equally, so their signs make the wide code.
  Projection<kDimensions, kDimensions> embedding;
  /// From the embedding. The signs of its outputs make the hash.
  Projection<kDimensions, kHashBits> hash;
};

/// Turns descriptors into codes. Immutable, so any thread may use it.
class Model {
 public:
  /// The model inside the binary.
  static std::shared_ptr<const Model> built_in();

  /// `fitted_to` is the appearance_version() of the descriptors that `weights` expect.
  Model(const ModelWeights& weights, std::uint64_t fitted_to);

  /// Reads what serialize() wrote, or says why it cannot.
  static tl::expected<Model, std::string> parse(std::span<const std::byte> bytes);
  std::vector<std::byte> serialize() const;

  Codes encode(const Descriptor& descriptor) const;

  const ModelWeights& weights() const;

  /// Null unless it was trained with meaning on.
  const MeaningMetric* meaning_metric() const { return meaning_metric_.get(); }
  Model with_meaning_metric(const MeaningMetric& metric) const;

  /// Equal for two models only when their codes may be compared.
  std::uint64_t id() const;

  /// The appearance_version() of the descriptors that it was fitted to.
  std::uint64_t fitted_to() const;

 private:
  struct Stored;

  explicit Model(std::shared_ptr<const Stored> stored) : stored_(std::move(stored)) {}

  std::shared_ptr<const Stored> stored_;
  std::shared_ptr<const MeaningMetric> meaning_metric_;
};

}  // namespace sig
