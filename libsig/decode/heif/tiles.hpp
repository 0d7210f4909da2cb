#pragma once

#include <cstdint>
#include <tl/expected.hpp>
#include <vector>

#include "libsig/decode/heif/frame.hpp"
#include "libsig/decode/heif/items.hpp"
#include "libsig/decode/limits.hpp"

namespace sig {

/// The rows of a picture that is one coded frame, or a grid of them. Holds one band of tiles at a
/// time, so read it from the top.
class Tiles {
 public:
  /// Checks the limits, and decodes the first band.
  static tl::expected<Tiles, DecodeError> open(const Items& items, const Item& item,
                                               const FrameCodec& codec, bool is_filtered);

  Size size() const { return size_; }
  const Frame::Layout& layout() const { return layout_; }
  const VideoColors& coded_colors() const { return band_.front().colors; }
  Item first_tile() const { return items_.item(tiles_.front()); }

  /// Goes to a row of pixels.
  Verdict seek(std::uint32_t row);

  /// That row's samples in one plane, as bytes. They are the caller's until it asks again.
  std::uint8_t* samples(std::uint32_t plane);

 private:
  Tiles(const Items& items, const FrameCodec& codec, bool is_filtered)
      : items_(items), codec_(codec), is_filtered_(is_filtered) {}

  Verdict read_layout(const Item& item);
  Verdict decode_band(std::uint32_t band);

  const Items& items_;
  const FrameCodec& codec_;
  bool is_filtered_;

  Size size_;
  Size tile_size_;
  std::uint32_t columns_ = 1;
  std::vector<ItemId> tiles_;
  Frame::Layout layout_;

  std::uint32_t row_ = 0;
  std::vector<Frame> band_;
  std::vector<std::uint8_t> samples_;
};

}  // namespace sig
