#include "libsig/decode/orientation.hpp"

#include <libexif/exif-data.h>

#include <algorithm>
#include <array>
#include <memory>
#include <new>

namespace sig {
namespace {

/// How to walk the stored picture so as to meet its pixels in upright order.
struct Walk {
  bool by_columns;
  bool from_right;
  bool from_bottom;
};

constexpr std::array<Walk, 8> kWalks = {{{false, false, false},
                                         {false, true, false},
                                         {false, true, true},
                                         {false, false, true},
                                         {true, false, false},
                                         {true, false, true},
                                         {true, true, true},
                                         {true, true, false}}};

bool is_turned(int orientation) {
  return orientation >= 2 && orientation <= 8;
}

}  // namespace

int exif_orientation(std::span<const std::uint8_t> exif) {
  if (exif.empty()) {
    return 1;
  }

  // libexif insists on the prefix, which only JPEG files always have.
  std::vector<std::uint8_t> block = {'E', 'x', 'i', 'f', 0, 0};
  if (exif.front() == block.front()) {
    block.clear();
  }
  std::ranges::copy(exif, std::back_inserter(block));

  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(exif_data_new(),
                                                                   exif_data_unref);
  if (!data) {
    throw std::bad_alloc();
  }
  exif_data_unset_option(data.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
  exif_data_load_data(data.get(), block.data(), block.size());

  const ExifEntry* entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (entry == nullptr || entry->data == nullptr || entry->components == 0) {
    return 1;
  }

  // The standard asks for a short, but some programs write a long.
  const ExifByteOrder order = exif_data_get_byte_order(data.get());
  int orientation = 1;
  if (entry->format == EXIF_FORMAT_SHORT || entry->format == EXIF_FORMAT_SSHORT) {
    orientation = exif_get_short(entry->data, order);
  } else if (entry->format == EXIF_FORMAT_LONG || entry->format == EXIF_FORMAT_SLONG) {
    orientation = exif_get_slong(entry->data, order);
  }
  return is_turned(orientation) ? orientation : 1;
}

Size upright(Size stored, int orientation) {
  const bool is_sideways = is_turned(orientation) && kWalks[orientation - 1].by_columns;
  return is_sideways ? Size{stored.height, stored.width} : stored;
}

Picture upright(Picture stored, int orientation) {
  if (!is_turned(orientation)) {
    return stored;
  }

  const Walk walk = kWalks[orientation - 1];
  Picture result{upright(stored.size, orientation), std::vector<std::uint8_t>(stored.rgb.size())};
  std::uint8_t* output = result.rgb.data();
  for (std::size_t y = 0; y < result.size.height; ++y) {
    for (std::size_t x = 0; x < result.size.width; ++x) {
      const std::size_t across = walk.by_columns ? y : x;
      const std::size_t down = walk.by_columns ? x : y;
      const std::size_t column = walk.from_right ? stored.size.width - 1 - across : across;
      const std::size_t row = walk.from_bottom ? stored.size.height - 1 - down : down;
      output = std::copy_n(&stored.rgb[3 * (row * stored.size.width + column)], 3, output);
    }
  }
  return result;
}

}  // namespace sig
