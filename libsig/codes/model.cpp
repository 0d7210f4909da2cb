#include "libsig/codes/model.hpp"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "libsig/codes/built_in.hpp"

namespace sig {

/// A model's bytes, in memory and in a file alike.
struct Model::Stored {
  std::array<char, 12> magic;
  std::uint32_t format;
  /// Of all that follows.
  std::uint64_t checksum;
  std::uint64_t fitted_to;
  ModelWeights weights;

  std::uint64_t compute_checksum() const {
    return XXH3_64bits_withSeed(&weights, sizeof(weights), fitted_to);
  }
};

namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::array<char, 12> kModelMagic{"akin model\n"};
constexpr std::uint32_t kModelFormat = 1;

template <typename Map>
bool has_finite_numbers(const Map& projection) {
  const auto finite = [](float value) { return std::isfinite(value); };
  return std::ranges::all_of(projection.scales, finite) &&
         std::ranges::all_of(projection.offsets, finite);
}

}  // namespace

std::shared_ptr<const Model> Model::built_in() {
  const auto* stored = reinterpret_cast<const Stored*>(built_in_model_bytes().data());
  return std::make_shared<const Model>(Model({std::shared_ptr<void>(), stored}));
}

Model::Model(const ModelWeights& weights, std::uint64_t fitted_to) {
  auto stored = std::make_shared<Stored>(Stored{kModelMagic, kModelFormat, 0, fitted_to, weights});
  stored->checksum = stored->compute_checksum();
  stored_ = std::move(stored);
}

tl::expected<Model, std::string> Model::parse(std::span<const std::byte> bytes) {
  auto stored = std::make_shared<Stored>();
  std::ranges::copy(bytes.first(std::min(bytes.size(), sizeof(Stored))),
                    reinterpret_cast<std::byte*>(stored.get()));

  if (stored->magic != kModelMagic) {
    return tl::make_unexpected("it is not an akin model");
  }
  if (bytes.size() >= offsetof(Stored, checksum) && stored->format != kModelFormat) {
    return tl::make_unexpected("it was written by another release of akin");
  }
  if (bytes.size() != sizeof(Stored) || stored->checksum != stored->compute_checksum() ||
      !has_finite_numbers(stored->weights.embedding) || !has_finite_numbers(stored->weights.hash)) {
    return tl::make_unexpected("it is damaged");
  }
  return Model(std::move(stored));
}

std::vector<std::byte> Model::serialize() const {
  const auto bytes = std::as_bytes(std::span(stored_.get(), 1));
  return {bytes.begin(), bytes.end()};
}

Codes Model::encode(const Descriptor& descriptor) const {
  const Embedding embedding = to_direction(weights().embedding(widened(descriptor)));
  Codes codes{.hash = sign_bits<float>(weights().hash(widened(embedding))), .embedding = embedding};
  for (std::size_t word = 0; word < codes.wide.size(); ++word) {
    codes.wide[word] = sign_bits(std::span(embedding).subspan(64 * word).first<64>());
  }
  return codes;
}

const ModelWeights& Model::weights() const {
  return stored_->weights;
}

std::uint64_t Model::id() const {
  return stored_->checksum;
}

std::uint64_t Model::fitted_to() const {
  return stored_->fitted_to;
}

}  // namespace sig
