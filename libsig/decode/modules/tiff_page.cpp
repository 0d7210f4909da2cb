#include "libsig/decode/modules/tiff_page.hpp"

#include <algorithm>
#include <vector>

namespace sig {
namespace {

constexpr std::uint64_t kWidthTag = 256;
constexpr std::uint64_t kHeightTag = 257;
constexpr std::uint64_t kInterpretationTag = 262;
constexpr std::uint64_t kExtraSamplesTag = 338;

/// The interpretations up to this one are grey, RGB, a palette, inks, YCbCr and kinds of Lab.
constexpr std::uint64_t kLastFinishedInterpretation = 10;

/// The other two meanings of an extra sample are kinds of transparency.
constexpr std::uint64_t kUnspecifiedExtra = 0;

constexpr std::uint64_t kBigTiffVersion = 43;
constexpr std::uint64_t kShortType = 3;
constexpr std::uint64_t kLongType = 4;

/// More than a page has fields, or a pixel has channels.
constexpr std::uint64_t kMostEntries = 256;

/// The whole numbers in a field of the first page. None if there is no such field.
std::vector<std::uint64_t> field_values(Source& source, std::uint64_t tag) {
  const std::endian order =
      source.number(0, 1, std::endian::big) == 'M' ? std::endian::big : std::endian::little;
  const auto number = [&](std::uint64_t offset, std::size_t bytes) {
    return source.number(offset, bytes, order);
  };
  const bool is_big = number(2, 2) == kBigTiffVersion;
  const std::size_t word = is_big ? 8 : 4;
  const std::size_t count_bytes = is_big ? 8 : 2;
  const std::uint64_t directory = number(word, word);
  const std::uint64_t fields = std::min(number(directory, count_bytes), kMostEntries);

  std::vector<std::uint64_t> values;
  for (std::uint64_t index = 0; index < fields && values.empty(); ++index) {
    // A tag, a type, a count, and a word with the values or their offset.
    const std::uint64_t field = directory + count_bytes + index * (4 + 2 * word);
    if (number(field, 2) == tag) {
      const std::uint64_t type = number(field + 2, 2);
      const std::size_t bytes = type == kShortType ? 2 : (type == kLongType ? 4 : word);
      values.resize(std::min(number(field + 4, word), kMostEntries));
      const std::uint64_t slot = field + 4 + word;
      const std::uint64_t first = values.size() * bytes <= word ? slot : number(slot, word);
      for (std::size_t place = 0; place < values.size(); ++place) {
        values[place] = number(first + place * bytes, bytes);
      }
    }
  }
  return values;
}

}  // namespace

Size finished_first_page(Source& source) {
  const auto first_value = [&](std::uint64_t tag, std::uint32_t otherwise) -> std::uint32_t {
    const std::vector<std::uint64_t> values = field_values(source, tag);
    return values.empty() ? otherwise : values.front();
  };
  if (first_value(kInterpretationTag, UINT32_MAX) > kLastFinishedInterpretation) {
    return {};
  }
  return {first_value(kWidthTag, 0), first_value(kHeightTag, 0)};
}

std::optional<std::uint32_t> alpha_among_extras(Source& source) {
  const std::vector<std::uint64_t> extras = field_values(source, kExtraSamplesTag);
  const auto alpha =
      std::ranges::find_if(extras, [](std::uint64_t extra) { return extra != kUnspecifiedExtra; });

  // Old programs write RGBA without that field.
  if (alpha == extras.end() && !extras.empty()) {
    return std::nullopt;
  }
  return alpha - extras.begin();
}

}  // namespace sig
