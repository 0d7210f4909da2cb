#include "libsig/decode/png/colors.hpp"

#include <algorithm>
#include <cstring>

#include "libsig/decode/row_kernels.hpp"

namespace sig {
namespace {

/// Places past the end of the file's palette are black.
constexpr std::size_t kPaletteEntries = 256;

std::vector<PngHeader::Rgba> grey_palette(const PngHeader& header) {
  const unsigned lightest = (1U << header.depth) - 1;
  std::vector<PngHeader::Rgba> palette;
  for (unsigned sample = 0; sample <= lightest; ++sample) {
    const std::uint8_t grey = sample * 255 / lightest;
    const bool is_clear = header.clear_color && (header.clear_color->front() & lightest) == sample;
    palette.push_back({grey, grey, grey, static_cast<std::uint8_t>(is_clear ? 0 : 255)});
  }
  return palette;
}

}  // namespace

PngColors::PngColors(const PngHeader& header)
    : header_(header),
      unpacked_(header.depth == 8 ? 0 : std::size_t{header.size.width} * header.channels),
      result_(std::size_t{header.size.width} * channels() + 3) {
  const auto entries = header.is_grey && header.depth < 8 ? grey_palette(header) : header.palette;
  if (header.depth < 8 || header.channels < channels()) {
    palette_.resize(3 * kPaletteEntries + 1);
    for (std::size_t place = 0; place < entries.size(); ++place) {
      flatten_on_white(entries[place], 3, &palette_[3 * place]);
    }
  }
}

const std::uint8_t* PngColors::convert(const std::uint8_t* samples, std::size_t width) {
  const std::size_t count = width * header_.channels;
  const std::uint8_t* bytes = header_.depth == 8 ? samples : unpack(samples, count);
  if (!palette_.empty()) {
    look_up(bytes, width);
  } else if (header_.channels > channels()) {
    flatten_on_white({bytes, count}, channels(), result_.data());
  } else if (header_.clear_color) {
    std::copy_n(bytes, count, result_.data());
    whiten_clear_color(samples, width);
  } else {
    return bytes;
  }
  return result_.data();
}

/// A byte a sample. Deep samples are scaled, and shallow ones keep their values.
const std::uint8_t* PngColors::unpack(const std::uint8_t* samples, std::size_t count) {
  std::uint8_t* bytes = unpacked_.data();
  const std::size_t depth = header_.depth;
  if (depth == 16) {
    for (std::size_t index = 0; index < count; ++index) {
      // Dividing by 257, to the nearest, leaves the high byte unless the low one is far from it.
      const std::uint8_t high = samples[2 * index];
      const std::int16_t excess = samples[2 * index + 1] - high;
      bytes[index] = high + (excess > 128 ? 1 : 0) - (excess < -128 ? 1 : 0);
    }
    return bytes;
  }

  for (std::size_t index = 0, bit = 0; index < count; ++index, bit += depth) {
    bytes[index] = static_cast<std::uint8_t>(samples[bit / 8] << bit % 8) >> (8 - depth);
  }
  return bytes;
}

void PngColors::look_up(const std::uint8_t* places, std::size_t width) {
  const std::uint8_t* palette = palette_.data();
  std::uint8_t* result = result_.data();
  const std::size_t step = channels();
  for (std::size_t pixel = 0; pixel < width; ++pixel) {
    // Four bytes move at once. The spare ones are overwritten by the next pixel.
    std::memcpy(result + step * pixel, palette + 3 * places[pixel], 4);
  }
}

/// The colour has to match in all of its bits, so this reads the samples as the file has them.
void PngColors::whiten_clear_color(const std::uint8_t* samples, std::size_t width) {
  std::vector<std::uint8_t> clear;
  for (const std::uint16_t sample : std::span(*header_.clear_color).first(channels())) {
    if (header_.depth == 16) {
      clear.push_back(sample >> 8);
    }
    clear.push_back(sample);
  }

  for (std::size_t pixel = 0; pixel < width; ++pixel) {
    if (std::equal(clear.begin(), clear.end(), samples + pixel * clear.size())) {
      std::fill_n(&result_[pixel * channels()], channels(), 255);
    }
  }
}

}  // namespace sig
