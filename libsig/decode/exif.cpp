#include "libsig/decode/exif.hpp"

#include <libexif/exif-data.h>

#include <algorithm>
#include <memory>
#include <new>
#include <string_view>
#include <vector>

namespace sig {
namespace {

constexpr int kLastOrientation = 8;

/// The colour space of anything but sRGB.
constexpr int kUncalibrated = 0xFFFF;

/// 0 if there is none. The standard asks for shorts, but some programs write longs.
int number_in(ExifData* data, ExifIfd directory, ExifTag tag) {
  const ExifEntry* entry = exif_content_get_entry(data->ifd[directory], tag);
  if (entry == nullptr || entry->data == nullptr || entry->components == 0) {
    return 0;
  }

  const ExifByteOrder order = exif_data_get_byte_order(data);
  if (entry->format == EXIF_FORMAT_SHORT || entry->format == EXIF_FORMAT_SSHORT) {
    return exif_get_short(entry->data, order);
  }
  if (entry->format == EXIF_FORMAT_LONG || entry->format == EXIF_FORMAT_SLONG) {
    return exif_get_slong(entry->data, order);
  }
  return 0;
}

/// The camera file system, DCF, calls its Adobe RGB files "R03".
bool is_adobe_rgb(ExifData* data) {
  const ExifEntry* rule =
      exif_content_get_entry(data->ifd[EXIF_IFD_INTEROPERABILITY], EXIF_TAG_INTEROPERABILITY_INDEX);
  return rule != nullptr && rule->data != nullptr &&
         std::string_view(reinterpret_cast<const char*>(rule->data), rule->size)
             .starts_with("R03") &&
         number_in(data, EXIF_IFD_EXIF, EXIF_TAG_COLOR_SPACE) == kUncalibrated;
}

}  // namespace

Exif read_exif(std::span<const std::uint8_t> block) {
  if (block.empty()) {
    return {};
  }

  // libexif insists on the prefix, which only JPEG files always have.
  std::vector<std::uint8_t> prefixed = {'E', 'x', 'i', 'f', 0, 0};
  if (block.front() == prefixed.front()) {
    prefixed.clear();
  }
  std::ranges::copy(block, std::back_inserter(prefixed));

  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(exif_data_new(),
                                                                   exif_data_unref);
  if (!data) {
    throw std::bad_alloc();
  }
  exif_data_unset_option(data.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
  exif_data_load_data(data.get(), prefixed.data(), prefixed.size());

  const int orientation = number_in(data.get(), EXIF_IFD_0, EXIF_TAG_ORIENTATION);
  return {orientation >= 1 && orientation <= kLastOrientation ? orientation : 1,
          is_adobe_rgb(data.get())};
}

}  // namespace sig
