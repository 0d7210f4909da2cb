#include "daemon/serve/records.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <climits>

#include "daemon/paths.hpp"
#include "daemon/refusal.hpp"

namespace akind {
namespace {

/// A record's `data` is this, followed by the appearance and the copy signature.
struct DataStart {
  /// Of what follows this struct, of the content, and of the three fields below.
  std::uint32_t checksum = 0;
  sig::Format format = sig::Format::kNone;
  std::uint8_t quality = 0;
  std::uint8_t revision = 0;
  std::uint8_t reserved = 0;
};

std::string hex_of(std::uint64_t word) {
  return fmt::format("{:016x}", word);
}

std::uint32_t checksum_of(const DataStart& start, std::string_view rest, const Content& content) {
  const std::array fields{static_cast<std::uint8_t>(start.format), start.quality, start.revision};
  return checksum(rest, checksum(bytes_of(content), checksum(bytes_of(fields))));
}

std::uint32_t meaning_version() {
  return sig::MeaningSpace::built_in().vector_version;
}

/// A record's `info` or `meaning` is this, followed by the value.
struct ValueStart {
  /// Of the value and of the content.
  std::uint32_t checksum = 0;
  std::uint32_t version = 0;
};

std::uint32_t checksum_of(std::string_view value, std::uint32_t version, const Content& content) {
  return checksum(value, checksum(bytes_of(content), version));
}

akin::Bytes with_checksum(const auto& value, std::uint32_t version, const Content& content) {
  const ValueStart start{checksum_of(bytes_of(value), version, content), version};
  const std::string both = std::string(bytes_of(start)).append(bytes_of(value));
  const auto bytes = std::as_bytes(std::span(both));
  return {bytes.begin(), bytes.end()};
}

/// A value of another version is left out, as a record is of use without it.
template <typename Value>
void take_checked(const akin::Bytes& bytes, std::uint32_t version, Attribute<Value> attribute,
                  ImportedFile& file) {
  ByteReader rest(bytes_of_all(bytes));
  const auto start = rest.take<ValueStart>();
  if (!bytes.empty() && start.checksum != checksum_of(rest.rest(), start.version, file.content)) {
    refuse(akin::ErrorCode::kBadRequest, "the {} of {} is damaged",
           standard_attributes()[attribute.id].name, file.path);
  }
  if (start.version == version && rest.rest().size() == sizeof(Value)) {
    file.values.set(attribute, rest.take<Value>());
  }
}

}  // namespace

akin::Record record_of(const NamedFile& file, const Signature& signature, const sig::Model& model) {
  const auto [color, texture, shape] = signature.appearance.properties;
  akin::Record record;
  static_cast<akin::File&>(record) = file.described(signature.encoding.size);
  record.content = akind::hex_of(signature.content);
  record.extractor = hex_of(extractor_version());
  record.model = hex_of(model.id());
  record.color = fmt::format("{:08x}", color);
  record.texture = fmt::format("{:08x}", texture);
  record.shape = fmt::format("{:08x}", shape);
  record.hash = hex_of(signature.codes.hash);
  record.wide = fmt::format("{:016x}", fmt::join(signature.codes.wide, ""));

  std::string data = std::string(bytes_of(signature.appearance)).append(bytes_of(signature.copy));
  DataStart start{0, signature.encoding.format, signature.encoding.quality,
                  static_cast<std::uint8_t>(decoding_revision(signature.encoding.format) -
                                            (signature.is_outdated ? 1 : 0))};
  start.checksum = checksum_of(start, data, signature.content);
  const auto bytes = std::as_bytes(std::span(data.insert(0, bytes_of(start))));
  record.data.assign(bytes.begin(), bytes.end());
  if (signature.info.is_known()) {
    record.info = with_checksum(signature.info, sig::kFileInfoVersion, signature.content);
  }
  if (signature.meaning) {
    record.meaning = with_checksum(*signature.meaning, meaning_version(), signature.content);
  }
  return record;
}

ImportedFile file_in(const akin::Record& record) {
  ImportedFile file{without_dots(record.path), record.size, record.modified, {}, {}};
  if (!file.path.starts_with('/') || file.path == "/" || file.path.size() >= PATH_MAX) {
    refuse(akin::ErrorCode::kBadRequest,
           "cannot import \"{}\": that is not the absolute path of a file",
           file.path.substr(0, NAME_MAX));
  }
  if (record.extractor != hex_of(extractor_version())) {
    refuse(akin::ErrorCode::kOtherModel,
           "the signature of {} was made by another release's model ({}; this one is {}); make it "
           "again with this release",
           file.path, record.extractor, hex_of(extractor_version()));
  }

  const std::optional<Content> content = content_from(record.content);
  file.content = content.value_or(Content());
  ByteReader data(bytes_of_all(record.data));
  const auto start = data.take<DataStart>();
  if (!content || data.rest().size() != sizeof(sig::Appearance) + sizeof(sig::CopySignature) ||
      start.checksum != checksum_of(start, data.rest(), file.content)) {
    refuse(akin::ErrorCode::kBadRequest, "the data or the content of {} is missing or damaged",
           file.path);
  }

  const bool is_outdated = start.revision != decoding_revision(start.format);
  file.values.set(attribute::kEncoding,
                  {{record.width, record.height}, start.format, start.quality}, is_outdated);
  file.values.set(attribute::kAppearance, data.take<sig::Appearance>(), is_outdated);
  file.values.set(attribute::kCopySignature, data.take<sig::CopySignature>(), is_outdated);
  take_checked(record.info, sig::kFileInfoVersion, attribute::kInfo, file);
  take_checked(record.meaning, meaning_version(), attribute::kMeaning, file);
  return file;
}

}  // namespace akind
