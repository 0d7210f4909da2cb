#include "libsig/decode/heif/heif.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "libsig/decode/heif/items.hpp"
#include "libsig/decode/heif/tiles.hpp"
#include "libsig/decode/heif/view.hpp"
#include "libsig/decode/limits.hpp"
#include "libsig/decode/orientation.hpp"
#include "libsig/decode/ycbcr.hpp"

namespace sig {
namespace {

/// The rest of the colour property of one `kind`, of which an item may have several.
Box color_property(const Item& item, std::string_view kind) {
  for (Box property : item.properties) {
    if (property.is("colr") && property.text(4) == kind) {
      return property;
    }
  }
  return {};
}

/// A grid may leave it to its tiles to describe the colours.
Box color_property(const Item& item, const Item& tile, std::string_view kind) {
  const Box own = color_property(item, kind);
  return own.left() > 0 ? own : color_property(tile, kind);
}

/// Where the container has no numbers, those in the coded frame count.
VideoColors colors_in(Box numbers, const VideoColors& coded) {
  if (numbers.left() == 0) {
    return coded;
  }
  const auto next = [&] { return static_cast<int>(numbers.number(2)); };
  return {next(), next(), next(), (numbers.number(1) & 0x80) != 0};
}

std::vector<std::uint8_t> profile_in(const Item& item, const Tiles& tiles, Raster& raster) {
  const Item tile = tiles.first_tile();
  for (const std::string_view kind : {"prof", "rICC"}) {
    if (const Box profile = color_property(item, tile, kind); profile.left() > 0) {
      return profile.rest();
    }
  }
  return fit_to_profile(raster,
                        colors_in(color_property(item, tile, "nclx"), tiles.coded_colors()));
}

std::optional<Item> alpha_of(const Items& items, const Item& item) {
  for (const ItemId id : items.referrers("auxl", item.id)) {
    const Item helper = items.item(id);
    Box purpose = helper.property("auxC");
    purpose.version();
    const std::string name = purpose.text(purpose.left());
    if (name.starts_with("urn:mpeg:mpegB:cicp:systems:auxiliary:alpha") ||
        name.starts_with("urn:mpeg:hevc:2015:auxid:1") ||
        name.starts_with("urn:mpeg:avc:2015:auxid:1")) {
      return helper;
    }
  }
  return std::nullopt;
}

/// How opaque each pixel of a picture is. The item that says so may have another size.
class Opacity {
 public:
  Opacity(Tiles tiles, Size picture, bool is_premultiplied)
      : tiles_(std::move(tiles)), picture_(picture), is_premultiplied_(is_premultiplied) {}

  /// Goes to a row of the picture.
  Verdict seek(std::uint64_t row) {
    return tiles_.seek(row * tiles_.size().height / picture_.height).map([&] {
      row_ = tiles_.samples(0);
    });
  }

  /// Changes that row's `samples` of one plane, of which each spans `step` pixels.
  void lay_on_white(std::uint8_t* samples, std::uint32_t step, int black, int white) const {
    const double advance = 1.0 * step * tiles_.size().width / picture_.width;
    for (std::uint32_t index = 0; index * step < picture_.width; ++index) {
      const int clear = 255 - row_[static_cast<std::size_t>(index * advance)];
      const int paper = (white - (is_premultiplied_ ? black : samples[index])) * clear;
      samples[index] = std::min((samples[index] * 255 + paper + 127) / 255, 255);
    }
  }

 private:
  Tiles tiles_;
  Size picture_;
  bool is_premultiplied_;
  const std::uint8_t* row_ = nullptr;
};

tl::expected<Raster, DecodeError> shrink_view(Tiles& tiles, std::optional<Opacity>& opacity,
                                              const View& view, const YcbcrCoding& coding,
                                              Size target) {
  const Frame::Layout& layout = tiles.layout();
  std::vector<Shrinker> planes;
  for (std::uint32_t plane = 0; plane < layout.planes; ++plane) {
    const Size step = layout.step(plane);
    const Extent extent{1.0 * view.size.width / step.width, 1.0 * view.size.height / step.height};
    planes.emplace_back(extent, 1, target);
  }

  for (std::uint32_t row = 0; row < view.size.height; ++row) {
    const std::uint32_t stored_row = view.corner.height + row;
    const Verdict is_read = tiles.seek(stored_row).and_then([&] {
      return opacity ? opacity->seek(stored_row) : Verdict();
    });
    if (!is_read) {
      return tl::unexpected(is_read.error());
    }

    for (std::uint32_t plane = 0; plane < layout.planes; ++plane) {
      const Size step = layout.step(plane);
      if (row % step.height == 0) {
        std::uint8_t* samples = tiles.samples(plane);
        if (opacity) {
          opacity->lay_on_white(samples, step.width, coding.black[plane], coding.white[plane]);
        }
        planes[plane].add_row(row / step.height, samples + view.corner.width / step.width);
      }
    }
  }
  return join_planes(std::move(planes), coding);
}

/// `item` is the `primary` picture, or a thumbnail that stands in for it.
StoredOrError read_item(const Items& items, const Item& item, const Item& primary, Size seen_size,
                        std::uint32_t side, const FrameCodec& codec) {
  const View view = view_of(item);
  const Size full_size = upright(seen_size, view.orientation);
  const Size target = shrunk_size(full_size, side);
  const bool is_filtered = shows_blocks(view.size, target);
  auto tiles = Tiles::open(items, item, codec, is_filtered);
  if (!tiles) {
    return tl::unexpected(tiles.error());
  }

  std::optional<Opacity> opacity;
  if (const std::optional<Item> alpha = alpha_of(items, item)) {
    auto alpha_tiles = Tiles::open(items, *alpha, codec, is_filtered);
    if (!alpha_tiles) {
      return tl::unexpected(alpha_tiles.error());
    }
    opacity.emplace(std::move(*alpha_tiles), view.stored_size,
                    !items.targets("prem", item.id).empty());
  }

  const VideoColors colors =
      colors_in(color_property(item, tiles->first_tile(), "nclx"), tiles->coded_colors());
  return shrink_view(*tiles, opacity, view, coding_of(colors), target).map([&](Raster raster) {
    std::vector<std::uint8_t> profile = profile_in(primary, *tiles, raster);
    return Stored{std::move(raster), full_size, view.orientation, std::move(profile)};
  });
}

Size seen_size_of(const Item& item) {
  const View view = view_of(item);
  return upright(view.size, view.orientation);
}

/// Whether a thumbnail shows the whole of the picture, and has pixels enough.
bool can_stand_in(Size small, Size large, Size target) {
  // Encoders round a thumbnail's sides to even numbers.
  constexpr double kRoundingPixels = 2;
  const double mismatch = 1.0 * small.width * large.height - 1.0 * small.height * large.width;
  return small.width >= target.width && small.height >= target.height &&
         small.width < large.width &&
         std::abs(mismatch) <= kRoundingPixels * std::max(large.width, large.height);
}

}  // namespace

StoredOrError decode_heif(Source& source, std::uint32_t side, const FrameCodec& codec) {
  const Items items(source);
  const Item primary = items.item(items.primary());
  if (primary.kind.empty()) {
    return damaged("it names no picture");
  }

  const Size size = seen_size_of(primary);
  return check_size(size).and_then([&] {
    for (const ItemId id : items.referrers("thmb", primary.id)) {
      const Item thumbnail = items.item(id);
      if (can_stand_in(seen_size_of(thumbnail), size, shrunk_size(size, side)) &&
          alpha_of(items, thumbnail).has_value() == alpha_of(items, primary).has_value()) {
        if (StoredOrError stored = read_item(items, thumbnail, primary, size, side, codec)) {
          return stored;
        }
        break;
      }
    }
    return read_item(items, primary, primary, size, side, codec);
  });
}

}  // namespace sig
