#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "libsig/decode/format.hpp"
#include "libsig/image/geometry.hpp"
#include "libsig/image/picture.hpp"

namespace sig {

/// How a JPEG or a WebP was quantised, as seen in the upright picture.
struct Quantisation {
  /// For a JPEG's luma and chroma, the step of each DCT coefficient, row by row. Otherwise zero.
  std::array<std::array<std::uint16_t, 64>, 2> steps{};
  /// A corner of the grid of blocks, at or before the picture's own.
  Pixel origin;
  /// Whether a JPEG keeps its chroma at half the size each way.
  bool halves_chroma = false;
  /// Of a lossy, opaque WebP, as in CodedWebp. Otherwise empty.
  Picture vp8_planes{};
  int vp8_chroma_offset = 0;

  bool is_jpeg() const { return steps[0][0] != 0; }
  bool is_vp8() const { return !vp8_planes.rgb.empty(); }
};

/// A file's pixels, and what is known of how its encoder may have changed them.
struct Rendition {
  /// As in WebP, AVIF and HEIC: it predicts each block, and rounds only what that misses.
  bool is_by_video_codec() const { return !is_lossless && !quantisation.is_jpeg(); }
  /// As in AVIF and HEIC: it loses detail, and does not say how much.
  bool has_unknown_steps() const { return is_by_video_codec() && !quantisation.is_vp8(); }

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
