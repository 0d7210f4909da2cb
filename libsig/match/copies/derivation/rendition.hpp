#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "libsig/decode/format.hpp"
#include "libsig/image/geometry.hpp"
#include "libsig/image/picture.hpp"

namespace sig {

/// How a JPEG was quantised, as seen in the upright picture. All zero for any other file.
struct Quantisation {
  /// For luma and for chroma, the step of each DCT coefficient, row by row.
  std::array<std::array<std::uint16_t, 64>, 2> steps{};
  /// A corner of the grid of blocks, at or before the picture's own.
  Pixel origin;

  bool is_known() const { return steps[0][0] != 0; }
};

/// A file's pixels, and what is known of how its encoder may have changed them.
struct Rendition {
  /// As in WebP, AVIF and HEIC: it loses detail, and does not say how much.
  bool is_by_video_codec() const { return !is_lossless && !quantisation.is_known(); }

  /// It may be shrunk, each axis on its own.
  Picture picture;
  Size full_size;
  Format format = Format::kNone;
  bool is_lossless = false;
  Quantisation quantisation{};
  /// The ICC profile of the pixels, unless they are sRGB.
  std::vector<std::uint8_t> profile{};
  /// Whether it has detail under its mask, which `picture` lacks.
  bool hides_detail = false;
};

}  // namespace sig
