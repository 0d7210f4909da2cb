#include "libsig/decode/modules/tiff_page.hpp"

#include <algorithm>
#include <vector>

#include "libsig/decode/inspect/tiff_directory.hpp"

namespace sig {
namespace {

constexpr std::uint16_t kWidthTag = 256;
constexpr std::uint16_t kHeightTag = 257;
constexpr std::uint16_t kInterpretationTag = 262;
constexpr std::uint16_t kExtraSamplesTag = 338;

/// The interpretations up to this one are grey, RGB, a palette, inks, YCbCr and kinds of Lab.
constexpr std::uint64_t kLastFinishedInterpretation = 10;

/// The other two meanings of an extra sample are kinds of transparency.
constexpr std::uint64_t kUnspecifiedExtra = 0;

/// More than the fields here need, which have a number for each channel at most.
constexpr std::uint64_t kMostFieldBytes = 1024;

/// The whole numbers in a field of the first page. None if there is no such field.
std::vector<std::uint64_t> field_values(Source& source, std::uint16_t tag) {
  inspection::Reader reader(source);
  const std::optional<inspection::Tiff> tiff = inspection::Tiff::open(reader);
  if (!tiff) {
    return {};
  }
  inspection::TiffField field = tiff->directory(tiff->first_directory).field(tag);
  field.values.end = field.values.begin + std::min(field.values.size(), kMostFieldBytes);
  return tiff->integers(field);
}

}  // namespace

Size finished_first_page(Source& source) {
  const auto first_value = [&](std::uint16_t tag, std::uint32_t otherwise) -> std::uint32_t {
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
