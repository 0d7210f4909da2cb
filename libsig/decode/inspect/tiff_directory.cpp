#include "libsig/decode/inspect/tiff_directory.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>

namespace sig::inspection {
namespace {

constexpr std::uint64_t kBigTiffVersion = 43;

/// As many as classic TIFF can count.
constexpr std::uint64_t kMostFields = UINT16_MAX;

/// By type. Others count as bytes, which is right for the UTF-8 of EXIF 3.
constexpr std::array<std::uint8_t, 19> kValueBytes = {1, 1, 1, 2, 4, 8, 1, 1, 2, 4,
                                                      8, 4, 8, 4, 1, 1, 8, 8, 8};

enum FieldType : std::uint16_t {
  kRational = 5,
  kSignedShort = 8,
  kSignedLong = 9,
  kSignedRational = 10,
  kFloat = 11,
  kDouble = 12,
};

std::size_t value_bytes(std::uint16_t type) {
  return type < kValueBytes.size() ? kValueBytes[type] : 1;
}

std::string take_number(Fields& values, std::uint16_t type) {
  switch (type) {
    case kRational:
    case kSignedRational: {
      const auto take_half = [&]() -> std::int64_t {
        const auto half = static_cast<std::int64_t>(values.number(4));
        return type == kRational ? half : static_cast<std::int32_t>(half);
      };
      const std::int64_t numerator = take_half();
      return fmt::format("{}/{}", numerator, take_half());
    }
    case kSignedShort:
      return fmt::to_string(static_cast<std::int16_t>(values.number(2)));
    case kSignedLong:
      return fmt::to_string(static_cast<std::int32_t>(values.number(4)));
    case kFloat:
      return fmt::to_string(std::bit_cast<float>(static_cast<std::uint32_t>(values.number(4))));
    case kDouble:
      return fmt::to_string(std::bit_cast<double>(values.number(8)));
    default:
      return fmt::to_string(values.number(value_bytes(type)));
  }
}

}  // namespace

TiffField TiffDirectory::field(std::uint16_t tag) const {
  const auto found = std::ranges::find(fields, tag, &TiffField::tag);
  return found == fields.end() ? TiffField{} : *found;
}

std::optional<Tiff> Tiff::open(Reader& reader) {
  const std::string mark = reader.bytes(0, 2);
  if (!is_among(mark, {"II", "MM"})) {
    return std::nullopt;
  }
  const std::endian order = mark == "MM" ? std::endian::big : std::endian::little;
  const std::size_t word = reader.number(2, 2, order) == kBigTiffVersion ? 8 : 4;
  return Tiff{reader, order, word, reader.number(word, word, order)};
}

TiffDirectory Tiff::directory(std::uint64_t offset) const {
  const std::size_t count_bytes = word == 8 ? 8 : 2;
  const std::size_t field_bytes = 4 + 2 * word;
  const std::uint64_t count = std::min(reader.number(offset, count_bytes, order), kMostFields);

  TiffDirectory result;
  result.range = range_at(offset, count_bytes + count * field_bytes + word);
  const std::string bytes = reader.bytes(result.range);
  Fields entries{bytes, order};
  entries.take(count_bytes);
  while (entries.rest.size() >= field_bytes && result.fields.size() < count) {
    // A tag, a type, a count, and a word with the values or their offset.
    TiffField& field = result.fields.emplace_back();
    field.tag = entries.number(2);
    field.type = entries.number(2);
    const std::uint64_t size =
        std::min<std::uint64_t>(entries.number(word), UINT32_MAX) * value_bytes(field.type);
    const std::uint64_t slot = offset + bytes.size() - entries.rest.size();
    const std::uint64_t pointer = entries.number(word);
    field.values = range_at(size <= word ? slot : pointer, size);
  }
  result.next = bytes.size() == result.range.size() ? entries.number(word) : 0;
  return result;
}

std::vector<std::uint64_t> Tiff::integers(const TiffField& field) const {
  const std::string bytes = reader.bytes(field.values);
  std::vector<std::uint64_t> result;
  for (Fields values{bytes, order}; !values.rest.empty();) {
    result.push_back(values.number(value_bytes(field.type)));
  }
  return result;
}

std::uint64_t Tiff::integer(const TiffField& field, std::uint64_t otherwise) const {
  return field.values.size() == 0
             ? otherwise
             : reader.number(field.values.begin, value_bytes(field.type), order);
}

std::string Tiff::text(const TiffField& field) const {
  std::string bytes = reader.bytes(field.values);
  if (value_bytes(field.type) == 1) {
    return bytes;
  }

  std::string result;
  for (Fields values{bytes, order}; !values.rest.empty(); result += ' ') {
    result += take_number(values, field.type);
  }
  return result;
}

}  // namespace sig::inspection
