#include "libsig/decode/heif/tiles.hpp"

#include <algorithm>

#include "libsig/decode/heif/view.hpp"
#include "libsig/decode/stored.hpp"

namespace sig {
namespace {

/// Three planes of two bytes, and the codec's tables.
constexpr double kHeldBytesAPixel = 8;

/// Codecs pad a frame to whole blocks, which are at most this long.
constexpr std::uint64_t kLargestBlock = 128;

void narrow(const std::uint16_t* deep, std::size_t count, int bits, std::uint8_t* bytes) {
  const int spare_bits = bits - 8;
  const std::uint16_t half = 1 << (spare_bits - 1);
  const std::uint16_t most = UINT8_MAX << spare_bits;
  for (std::size_t index = 0; index < count; ++index) {
    bytes[index] = static_cast<std::uint16_t>(std::min(deep[index], most) + half) >> spare_bits;
  }
}

}  // namespace

tl::expected<Tiles, DecodeError> Tiles::open(const Items& items, const Item& item,
                                             const FrameCodec& codec, bool is_filtered) {
  Tiles tiles(items, codec, is_filtered);
  return tiles.read_layout(item).and_then([&] { return tiles.decode_band(0); }).map([&] {
    return std::move(tiles);
  });
}

Verdict Tiles::seek(std::uint32_t row) {
  const std::uint32_t band = row / tile_size_.height;
  const bool is_at_hand = band == row_ / tile_size_.height;
  row_ = row;
  return is_at_hand ? Verdict() : decode_band(band);
}

std::uint8_t* Tiles::samples(std::uint32_t plane) {
  const Size step = layout_.step(plane);
  const std::ptrdiff_t row = row_ % tile_size_.height / step.height;
  const std::size_t count = (tile_size_.width + step.width - 1) / step.width;

  for (std::size_t column = 0; column < columns_; ++column) {
    const Frame& tile = band_[column];
    const auto* from = static_cast<const std::uint8_t*>(tile.planes[plane]);
    from += row * tile.strides[plane];
    std::uint8_t* to = &samples_[column * tile_size_.width / step.width];
    if (layout_.bits == 8) {
      std::copy_n(from, count, to);
    } else {
      narrow(reinterpret_cast<const std::uint16_t*>(from), count, layout_.bits, to);
    }
  }
  return samples_.data();
}

Verdict Tiles::read_layout(const Item& item) {
  size_ = stored_size_of(item);
  tiles_ = {item.id};
  std::uint32_t bands = 1;
  if (item.kind == "grid") {
    const std::vector<std::uint8_t> grid = items_.data(item.id);
    Source source(grid);
    Box fields(source);
    // A version and flags come first.
    fields.skip(2);
    bands = fields.number(1) + 1;
    columns_ = fields.number(1) + 1;
    tiles_ = items_.targets("dimg", item.id);
  }
  if (tiles_.size() != std::size_t{bands} * columns_) {
    return damaged("its tiles do not make up its grid");
  }

  tile_size_ = stored_size_of(first_tile());
  return check_size(size_)
      .and_then([&] { return check_size(tile_size_); })
      .and_then([&]() -> Verdict {
        const Size band{tile_size_.width * columns_, tile_size_.height};
        if (size_.width > band.width || size_.height > band.height * bands) {
          return damaged("its tiles do not cover it");
        }
        return check_size(band, kHeldBytesAPixel);
      })
      .map([&] { samples_.resize(std::size_t{tile_size_.width} * columns_); });
}

Verdict Tiles::decode_band(std::uint32_t band) {
  const std::uint32_t most_pixels =
      (tile_size_.width + kLargestBlock) * (tile_size_.height + kLargestBlock);

  band_.clear();
  for (const ItemId id : std::span(tiles_).subspan(band * columns_, columns_)) {
    const Item tile = items_.item(id);
    if (tile.kind != codec_.item_kind) {
      return refusal(DecodeError::Cause::kUnsupported, "is coded in a way that akin does not read");
    }

    const CodedFrame coded{tile.property(codec_.settings_kind).rest(), items_.data(id), most_pixels,
                           is_filtered_};
    if (coded.data.empty()) {
      return damaged(kEndsTooEarly);
    }
    std::optional<Frame> frame = codec_.decode(coded);
    if (!frame) {
      return damaged("its pixels do not decode");
    }

    if (layout_.planes == 0) {
      layout_ = frame->layout;
    }
    if (frame->layout != layout_ || frame->size.width < tile_size_.width ||
        frame->size.height < tile_size_.height) {
      return damaged("its pixels are not what its header says");
    }
    band_.push_back(std::move(*frame));
  }
  return {};
}

}  // namespace sig
