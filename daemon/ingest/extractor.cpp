#include "daemon/ingest/extractor.hpp"

#include <cstring>

#include "libsig/decode/module_folder.hpp"

namespace akind {
namespace {

static_assert(std::has_unique_object_representations_v<sig::Appearance>);
static_assert(std::has_unique_object_representations_v<sig::CopySignature>);

}  // namespace

std::uint64_t extractor_version() {
  static const std::uint64_t version = checksum(
      bytes_of(std::array{sig::appearance_version(), sig::copy_signature_version(), kPackedBytes}));
  return version;
}

std::uint64_t release_version() {
  static const std::uint64_t version =
      checksum(AKIN_VERSION, extractor_version() + sig::modules_version());
  return version;
}

Reading Reading::failure(State state, std::string reason) {
  Reading reading;
  reading.head.state = state;
  reading.body = std::move(reason);
  return reading;
}

void Reading::fill(Entry& entry) const {
  entry.facts.size = head.size;
  entry.facts.format = head.format;
  entry.facts.quality = head.quality;
  entry.facts.decoding = kDecodingVersion;
  entry.signature = unpack(body);
}

std::string pack(const Signature& signature) {
  std::string packed(kPackedBytes, '\0');
  std::memcpy(packed.data(), &signature.appearance, sizeof signature.appearance);
  std::memcpy(packed.data() + sizeof signature.appearance, &signature.copy, sizeof signature.copy);
  return packed;
}

Signature unpack(std::string_view packed) {
  Signature signature;
  std::memcpy(&signature.appearance, packed.data(), sizeof signature.appearance);
  std::memcpy(&signature.copy, packed.data() + sizeof signature.appearance, sizeof signature.copy);
  return signature;
}

}  // namespace akind
