#pragma once

#include <libheif/heif.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "libsig/decode/color_numbers.hpp"
#include "libsig/image/picture.hpp"

namespace sig {

/// One picture as a video codec gives it: luma and, unless it is grey, two planes of chroma.
struct Frame {
  Size size;
  bool is_grey = false;
  /// How many pixels across and down share a sample of chroma.
  Size chroma_step;
  /// With more than 8, a sample takes two bytes.
  int bits = 0;
  VideoColors colors;

  std::array<const void*, 3> planes{};
  std::array<std::ptrdiff_t, 3> strides{};
  /// Keeps the planes alive.
  std::shared_ptr<void> owner;
};

struct CodedFrame {
  /// As libheif gives it to a decoder.
  std::span<const std::uint8_t> data;
  /// A larger frame is not to be decoded.
  std::uint32_t most_pixels = 0;
  /// Whether to run the filters that smooth the edges of blocks.
  bool is_filtered = true;
};

struct FrameCodec {
  heif_compression_format format;
  /// Nothing if the frame is damaged, or beyond this codec.
  std::optional<Frame> (*decode)(const CodedFrame& coded);
};

}  // namespace sig
