#include "tools/bench/sources.hpp"

#include <fstream>

#include "client/protocol/wire.hpp"
#include "daemon/index/schema.hpp"
#include "daemon/serve/records.hpp"

namespace bench {
namespace {

namespace attribute = akind::attribute;

// A sum of so many vectors, each with a random sign, is near none of them.
constexpr int kMeaningsBlended = 16;

const auto& any_of(const auto& values, std::mt19937_64& random) {
  return values[random() % values.size()];
}

}  // namespace

Sources::Sources(const std::string& path) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    const akind::Values values = akind::file_in(akin::wire::parse_record(line)).values;
    if (values.has(attribute::kMeaning.id)) {
      meanings_.push_back(values.get(attribute::kMeaning));
    } else {
      appearances_.push_back(values.get(attribute::kAppearance));
      signatures_.push_back(values.get(attribute::kCopySignature));
    }
  }
  if (appearances_.empty()) {
    throw std::runtime_error(path + " holds no record without meaning");
  }
}

akind::Values Sources::blend(std::mt19937_64& random) const {
  sig::Appearance appearance = any_of(appearances_, random);
  const sig::Appearance& other = any_of(appearances_, random);
  std::uint64_t choices = 0;
  for (std::size_t at = 0; at < sig::kDimensions; ++at, choices >>= 1) {
    choices = at % 64 == 0 ? random() : choices;
    appearance.descriptor[at] = ((choices & 1) != 0 ? other : appearance).descriptor[at];
  }
  const sig::CopySignature signature = blend_keypoints(random);

  akind::Values values;
  values.set(attribute::kEncoding, {signature.sketch.size, sig::Format::kJpeg});
  values.set(attribute::kAppearance, appearance);
  values.set(attribute::kCopySignature, signature);
  if (has_meaning()) {
    values.set(attribute::kMeaning, blend_meaning(random));
  }
  static const akind::Schema schema;
  schema.derive(values);
  return values;
}

sig::CopySignature Sources::blend_keypoints(std::mt19937_64& random) const {
  sig::CopySignature signature = any_of(signatures_, random);
  signature.keys = {};
  for (std::size_t kind = 0; kind < sig::kKeypointKinds; ++kind) {
    for (std::size_t slot = 0; slot < sig::kKeypointsOfKind; ++slot) {
      sig::Keypoint& keypoint = signature.sketch.keypoints[kind][slot];
      keypoint = any_of(signatures_, random).sketch.keypoints[kind][slot];
      keypoint.code ^= 1U << random() % 32;
      for (std::size_t byte = 0; slot < sig::kKeyedKeypoints && byte < sizeof keypoint.code;
           ++byte) {
        const std::uint64_t bits = keypoint.code >> 8 * byte & 0xFF;
        signature.keys[kind * sizeof keypoint.code + byte] |= bits << 8 * slot;
      }
    }
  }

  // Its source's own thumbnail would make it a copy of that.
  std::ranges::shuffle(signature.thumbnail.means, random);
  return signature;
}

sig::MeaningVector Sources::blend_meaning(std::mt19937_64& random) const {
  std::array<std::int16_t, sig::kMeaningDimensions> sum{};
  for (int term = 0; term < kMeaningsBlended; ++term) {
    const auto& elements = any_of(meanings_, random).elements;
    const std::int16_t sign = random() % 2 == 0 ? 1 : -1;
    for (std::size_t at = 0; at < sum.size(); ++at) {
      sum[at] += sign * elements[at];
    }
  }

  // Back to a vector such as the network gives, of a typical length once it is standardised.
  sig::Meaning vector{};
  std::ranges::copy(sum, vector.begin());
  vector = sig::normalized(vector);
  const sig::MeaningSpace& space = sig::MeaningSpace::built_in();
  for (std::size_t at = 0; at < vector.size(); ++at) {
    vector[at] = space.mean[at] + vector[at] * space.deviation[at];
  }
  return sig::MeaningVector::of(vector);
}

}  // namespace bench
