#include "libsig/decode/modules/tiff_page.hpp"

namespace sig {
namespace {

constexpr std::uint64_t kWidthTag = 256;
constexpr std::uint64_t kHeightTag = 257;
constexpr std::uint64_t kInterpretationTag = 262;
/// The interpretations up to this one are grey, RGB, a palette, inks, YCbCr and kinds of Lab.
constexpr std::uint64_t kLastFinishedInterpretation = 10;

constexpr std::uint64_t kFieldBytes = 12;
constexpr std::uint64_t kShortType = 3;

}  // namespace

Size finished_first_page(Source& source) {
  const std::endian order =
      source.number(0, 1, std::endian::big) == 'M' ? std::endian::big : std::endian::little;
  const std::uint64_t directory = source.number(4, 4, order);
  const std::uint64_t fields = source.number(directory, 2, order);

  Size size;
  bool is_finished = false;
  for (std::uint64_t index = 0; index < fields; ++index) {
    // A tag, a type, a count and a value.
    const std::uint64_t field = directory + 2 + index * kFieldBytes;
    const std::uint64_t tag = source.number(field, 2, order);
    const bool is_short = source.number(field + 2, 2, order) == kShortType;
    const std::uint32_t value = source.number(field + 8, is_short ? 2 : 4, order);
    if (tag == kWidthTag) {
      size.width = value;
    } else if (tag == kHeightTag) {
      size.height = value;
    } else if (tag == kInterpretationTag) {
      is_finished = value <= kLastFinishedInterpretation;
    }
  }
  return is_finished ? size : Size{};
}

}  // namespace sig
