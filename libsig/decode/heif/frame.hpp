#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "libsig/decode/color_numbers.hpp"
#include "libsig/decode/picture.hpp"

namespace sig {

/// One picture as a video codec gives it: luma and, unless it is grey, two planes of chroma.
struct Frame {
  struct Layout {
    std::uint32_t planes = 0;
    /// How many pixels across and down share a sample of chroma.
    Size chroma_step;
    /// With more than 8, a sample takes two bytes.
    int bits = 0;

    Size step(std::uint32_t plane) const { return plane == 0 ? Size{1, 1} : chroma_step; }
    bool operator==(const Layout&) const = default;
  };

  Size size;
  Layout layout;
  VideoColors colors;
  std::array<const void*, 3> planes{};
  std::array<std::ptrdiff_t, 3> strides{};
  /// Keeps the planes alive.
  std::shared_ptr<void> owner;
};

struct CodedFrame {
  /// The content of the item's property that FrameCodec names.
  std::vector<std::uint8_t> settings;
  std::vector<std::uint8_t> data;
  /// A larger frame is not to be decoded.
  std::uint32_t most_pixels = 0;
  /// Whether to run the filters that smooth the edges of blocks.
  bool is_filtered = true;
};

struct FrameCodec {
  std::string_view item_kind;
  std::string_view settings_kind;
  /// Nothing if the frame is damaged.
  std::optional<Frame> (*decode)(const CodedFrame& coded);
};

}  // namespace sig
