#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <tl/expected.hpp>
#include <vector>

#include "libsig/decode/color_numbers.hpp"
#include "libsig/decode/source.hpp"
#include "libsig/decode/stored.hpp"

namespace sig {

/// What a PNG file says before its pixels.
struct PngHeader {
  using Rgba = std::array<std::uint8_t, 4>;

  Size size;
  bool is_interlaced = false;
  /// Samples a pixel, and bits a sample.
  std::uint32_t channels = 0;
  std::uint32_t depth = 0;

  /// Empty unless the samples are places in it.
  std::vector<Rgba> palette;
  /// The samples of the one grey or RGB colour that is transparent.
  std::optional<std::array<std::uint16_t, 3>> clear_color;
  /// Whether the colours are grey, whatever the transparency.
  bool is_grey = false;

  /// These overrule the profile.
  std::optional<VideoColors> video_colors;
  std::vector<std::uint8_t> profile;
  std::vector<std::uint8_t> exif;
  /// Where the first chunk of pixels starts.
  std::uint64_t pixels_offset = 0;

  std::size_t row_bytes(std::size_t width) const { return (width * channels * depth + 7) / 8; }
};

/// By libpng, which checks that it all fits together.
tl::expected<PngHeader, DecodeError> read_png_header(Source& source);

}  // namespace sig
