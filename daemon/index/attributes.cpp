#include "daemon/index/attributes.hpp"

#include "daemon/index/checksum.hpp"
#include "libsig/decode/module_folder.hpp"

namespace akind {
namespace {

// `status` scans this byte of every picture, so it has a column of its own.
constexpr std::uint32_t kDamageAt = offsetof(sig::FileInfo, damage);

template <typename Value>
std::string stored(const Value& value) {
  static_assert(std::has_unique_object_representations_v<Value>);
  return std::string(bytes_of(value));
}

std::string read_encoding(const MakerInput& source) {
  return stored(Encoding{source.decoded.full_size, source.decoded.format, source.decoded.quality});
}

std::string read_appearance(const MakerInput& source) {
  return stored(sig::describe(source.square, source.decoded.full_size));
}

std::string read_copy_signature(const MakerInput& source) {
  return stored(sig::copy_signature(source.decoded, source.square));
}

std::string read_info(const MakerInput& source) {
  return stored(source.info);
}

std::string derive_codes(const Values& values, const sig::Model& model) {
  return stored(model.encode(values.get(attribute::kAppearance).descriptor));
}

std::string read_meaning(const MakerInput& source) {
  return stored(sig::MeaningVector::of(source.meaning));
}

std::string derive_meaning_codes(const Values& values, const sig::Model& model) {
  return stored(sig::MeaningCodes::of(values.get(attribute::kMeaning), model.meaning_metric()));
}

/// For a code that is scanned a word at a time.
std::vector<ColumnSpec> word_columns(const std::string& prefix, std::size_t words) {
  std::vector<ColumnSpec> columns;
  for (std::size_t word = 0; word < words; ++word) {
    columns.push_back({prefix + std::to_string(word), sizeof(std::uint64_t)});
  }
  return columns;
}

std::vector<ColumnSpec> meaning_code_columns() {
  std::vector<ColumnSpec> columns =
      word_columns("meaning-coarse-", sig::MeaningCodes::kCoarseWords);
  columns.push_back({"meaning-fine", sizeof(sig::MeaningCodes::Fine)});
  columns.push_back({"meaning-labels", sizeof(sig::LabelCoordinates)});
  return columns;
}

std::vector<ColumnSpec> copy_columns() {
  std::vector<ColumnSpec> columns = word_columns("copy-key-", sig::kCopyKeyWords);
  columns.push_back({"copy-sketch", sizeof(sig::CopySketch)});
  columns.push_back({"copy-thumbnail", sizeof(sig::CopyThumbnail)});
  return columns;
}

}  // namespace

const Attributes& standard_attributes() {
  static const Attributes attributes{
      {.name = "encoding",
       .columns = {{"encoding", sizeof(Encoding)}},
       .revision = kDecodingRevision,
       .read = read_encoding},
      {.name = "appearance",
       .columns = {{"color", 4}, {"texture", 4}, {"shape", 4}, {"descriptor", sig::kDimensions}},
       .version = sig::appearance_version(),
       .revision = kDecodingRevision,
       .read = read_appearance},
      {.name = "copy",
       .columns = copy_columns(),
       .version = sig::copy_signature_version(),
       .revision = kDecodingRevision,
       .read = read_copy_signature},
      {.name = "codes",
       .columns = {{"hash", 8}, {"wide", sizeof(sig::WideCode)}, {"embedding", sig::kDimensions}},
       .derive = derive_codes,
       .derived_from = attribute::kAppearance.id},
      {.name = "info",
       .columns = {{"info-start", kDamageAt},
                   {"damage", 1},
                   {"info-end", sizeof(sig::FileInfo) - kDamageAt - 1}},
       .revision = sig::kFileInfoVersion,
       .read = read_info},
      {.name = "meaning",
       .columns = {{"meaning", sizeof(sig::MeaningVector)}},
       .version = sig::MeaningSpace::built_in().vector_version,
       .is_deferred = true,
       .input = Input::kNetwork,
       .read = read_meaning},
      {.name = "meaning-code",
       .columns = meaning_code_columns(),
       .version = sig::MeaningSpace::built_in().codes_version,
       .is_deferred = true,
       .derive = derive_meaning_codes,
       .derived_from = attribute::kMeaning.id},
  };
  return attributes;
}

std::uint32_t AttributeSpec::width() const {
  std::uint32_t total = 0;
  for (const ColumnSpec& column : columns) {
    total += column.width;
  }
  return total;
}

std::uint64_t extractor_version() {
  constexpr std::uint64_t kBytes = sizeof(sig::Appearance) + sizeof(sig::CopySignature);
  static const std::uint64_t version = checksum(
      bytes_of(std::array{sig::appearance_version(), sig::copy_signature_version(), kBytes}));
  return version;
}

std::uint64_t release_version() {
  static const std::uint64_t version =
      checksum(AKIN_VERSION, extractor_version() + sig::modules_version());
  return version;
}

}  // namespace akind
