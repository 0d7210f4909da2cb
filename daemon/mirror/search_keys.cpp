#include "daemon/mirror/search_keys.hpp"

#include <fmt/format.h>

#include <set>

#include "daemon/query/filter.hpp"

namespace akind {
namespace {

akin::Bytes bytes_in(std::span<const std::int8_t> elements) {
  const auto bytes = std::as_bytes(elements);
  return {bytes.begin(), bytes.end()};
}

std::vector<std::uint64_t> keypoint_keys(const sig::CopySketch& sketch) {
  std::set<std::uint64_t> keys;
  for (std::size_t kind = 0; kind < sig::kKeypointKinds; ++kind) {
    for (const auto& keypoint : std::span(sketch.keypoints[kind]).first(sig::kKeyedKeypoints)) {
      if (keypoint.stable != 0) {
        keys.insert(keypoint_key(kind, keypoint));
      }
    }
  }
  return {keys.begin(), keys.end()};
}

}  // namespace

std::string search_space() {
  const std::array<std::uint64_t, 3> versions{extractor_version(), sig::Model::built_in()->id(),
                                              sig::MeaningSpace::built_in().vector_version};
  return fmt::format("{:016x}", checksum(bytes_of(versions)));
}

akin::SearchKeys search_keys_of(const NamedFile& file, const Signature& signature) {
  const sig::Codes codes = sig::Model::built_in()->encode(signature.appearance.descriptor);
  akin::SearchKeys keys;
  keys.look = bytes_in(codes.embedding);
  keys.hash = fmt::format("{:016x}", codes.hash);
  if (const auto& meaning = signature.meaning) {
    keys.meaning = bytes_in(meaning->elements);
    keys.meaning_scale = meaning->unit() * meaning->length();
  }
  keys.keypoints = keypoint_keys(signature.copy.sketch);
  keys.date = signature.info.taken != 0 ? signature.info.taken : wall_clock_of(file.stamp);
  keys.camera = signature.info.camera();
  return keys;
}

}  // namespace akind
