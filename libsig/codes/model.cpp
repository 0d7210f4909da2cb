#include "libsig/codes/model.hpp"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "libsig/codes/built_in.hpp"

namespace sig {

/// A model's bytes, in memory and in a file alike. In format 2 a MeaningMetric follows.
struct Model::Stored {
  std::array<char, 12> magic;
  std::uint32_t format;
  /// Of all that follows.
  std::uint64_t checksum;
  std::uint64_t fitted_to;
  ModelWeights weights;

  std::uint64_t compute_checksum(const MeaningMetric* metric = nullptr) const {
    const std::uint64_t sum = XXH3_64bits_withSeed(&weights, sizeof(weights), fitted_to);
    return metric != nullptr ? XXH3_64bits_withSeed(metric, sizeof *metric, sum) : sum;
  }
};

namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::array<char, 12> kModelMagic{"akin model\n"};
constexpr std::uint32_t kModelFormat = 1;
constexpr std::uint32_t kFormatWithMeaning = 2;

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
  const bool has_metric = stored->format == kFormatWithMeaning;
  if (bytes.size() >= offsetof(Stored, checksum) && stored->format != kModelFormat && !has_metric) {
    return tl::make_unexpected("it was written by another release of akin");
  }
  if (bytes.size() != sizeof(Stored) + (has_metric ? sizeof(MeaningMetric) : 0)) {
    return tl::make_unexpected("it is damaged");
  }

  const auto metric = has_metric ? std::make_shared<MeaningMetric>() : nullptr;
  std::ranges::copy(bytes.subspan(sizeof(Stored)), reinterpret_cast<std::byte*>(metric.get()));
  if (stored->checksum != stored->compute_checksum(metric.get()) ||
      !has_finite_numbers(stored->weights.embedding) || !has_finite_numbers(stored->weights.hash) ||
      (metric && !(has_finite_numbers(metric->label_axes) && std::isfinite(metric->look_share)))) {
    return tl::make_unexpected("it is damaged");
  }
  Model model(std::move(stored));
  model.meaning_metric_ = metric;
  return model;
}

Model Model::with_meaning_metric(const MeaningMetric& metric) const {
  auto stored = std::make_shared<Stored>(*stored_);
  stored->format = kFormatWithMeaning;
  stored->checksum = stored->compute_checksum(&metric);
  Model model(std::move(stored));
  model.meaning_metric_ = std::make_shared<MeaningMetric>(metric);
  return model;
}

std::vector<std::byte> Model::serialize() const {
  std::vector<std::byte> bytes;
  std::ranges::copy(std::as_bytes(std::span(stored_.get(), 1)), std::back_inserter(bytes));
  std::ranges::copy(std::as_bytes(std::span(meaning_metric(), meaning_metric_ ? 1 : 0)),
                    std::back_inserter(bytes));
  return bytes;
}

Codes Model::encode(const Descriptor& descriptor) const {
  const Embedding embedding = to_direction(weights().embedding(widened(descriptor)));
  Codes codes{.hash = sign_bits<float>(weights().hash(widened(embedding))), .embedding = embedding};
  codes.wide = signs_of(embedding);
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
