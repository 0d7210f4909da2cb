// HEIC and AVIF. libvips would call libheif too, but it takes any thumbnail that is large enough,
// and it drops the colour description that these formats inherit from video.

#include "libsig/decode/heif/heif.hpp"

#include <libheif/heif.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "libsig/decode/heif/owned.hpp"
#include "libsig/decode/heif/plugin.hpp"
#include "libsig/decode/heif/references.hpp"
#include "libsig/decode/limits.hpp"
#include "libsig/decode/row_kernels.hpp"
#include "libsig/decode/row_shrinker.hpp"

namespace sig {
namespace {

using Context = HeifOwned<heif_context, heif_context_free>;
using Handle = HeifOwned<heif_image_handle, heif_image_handle_release>;

/// The decoder's planes, libheif's copy of them, and their conversion.
constexpr double kHeldBytesAPixel = 8;

/// A file as libheif reads it.
struct Input {
  Cursor cursor;
  /// The offsets, rising, of bytes that libheif is given as question marks.
  std::vector<std::uint64_t> hidden;

  bool read(void* bytes, std::size_t count) {
    const std::uint64_t start = cursor.position;
    if (cursor.read(bytes, count) != count) {
      return false;
    }
    for (auto offset = std::ranges::lower_bound(hidden, start);
         offset != hidden.end() && *offset - start < count; ++offset) {
      static_cast<char*>(bytes)[*offset - start] = '?';
    }
    return true;
  }
};

Cursor& cursor_of(void* user) {
  return static_cast<Input*>(user)->cursor;
}

heif_reader make_reader() {
  heif_reader reader{};
  reader.reader_api_version = 1;
  reader.get_position = [](void* user) { return cursor_of(user).position; };
  reader.read = [](void* bytes, std::size_t count, void* user) {
    return static_cast<Input*>(user)->read(bytes, count) ? 0 : 1;
  };
  reader.seek = [](std::int64_t position, void* user) {
    return cursor_of(user).seek(position, SEEK_SET) < 0 ? 1 : 0;
  };
  reader.wait_for_file_size = [](std::int64_t size, void* user) {
    return static_cast<std::uint64_t>(size) <= cursor_of(user).source.size()
               ? heif_reader_grow_status_size_reached
               : heif_reader_grow_status_size_beyond_eof;
  };
  return reader;
}

tl::unexpected<DecodeError> beyond_libheif(const heif_error& error) {
  const std::string message = error.message;
  return refusal(DecodeError::Cause::kUnsupported,
                 "is beyond the installed libheif: " + message.substr(0, message.find('\n')));
}

tl::unexpected<DecodeError> failure(const heif_error& error) {
  // Later versions count a side of zero among the failures to allocate.
  if (error.code == heif_error_Memory_allocation_error &&
      error.subcode != heif_suberror_Invalid_image_size) {
    return out_of_memory();
  }
  if (error.code == heif_error_Unsupported_feature ||
      error.code == heif_error_Unsupported_filetype ||
      error.code == heif_error_Plugin_loading_error) {
    return beyond_libheif(error);
  }
  return damaged(error.message);
}

/// libheif applies the file's turns and crops, to sizes and pixels alike. An EXIF tag only repeats
/// them, and is not to be applied as well.
Size size_of(const heif_image_handle* handle) {
  return size_from(heif_image_handle_get_width(handle), heif_image_handle_get_height(handle));
}

/// Whether `thumbnail` shows the whole of `primary`, and has pixels enough.
bool can_stand_in(const heif_image_handle* thumbnail, const heif_image_handle* primary,
                  Size target) {
  // Encoders round a thumbnail's sides to even numbers.
  constexpr double kRoundingPixels = 2;
  const Size small = size_of(thumbnail);
  const Size large = size_of(primary);
  const double mismatch = 1.0 * small.width * large.height - 1.0 * small.height * large.width;
  return small.width >= target.width && small.height >= target.height &&
         small.width < large.width &&
         std::abs(mismatch) <= kRoundingPixels * std::max(large.width, large.height) &&
         heif_image_handle_has_alpha_channel(thumbnail) ==
             heif_image_handle_has_alpha_channel(primary);
}

Handle usable_thumbnail(const heif_image_handle* primary, Size target) {
  std::vector<heif_item_id> items(heif_image_handle_get_number_of_thumbnails(primary));
  heif_image_handle_get_list_of_thumbnail_IDs(primary, items.data(), items.size());
  for (const heif_item_id item : items) {
    heif_image_handle* opened = nullptr;
    heif_image_handle_get_thumbnail(primary, item, &opened);
    if (Handle thumbnail(opened); thumbnail && can_stand_in(opened, primary, target)) {
      return thumbnail;
    }
  }
  return nullptr;
}

std::optional<VideoColors> colors_in(const heif_image_handle* handle) {
  heif_color_profile_nclx* found = nullptr;
  heif_image_handle_get_nclx_color_profile(handle, &found);
  const HeifNclx nclx(found);
  if (!nclx) {
    return std::nullopt;
  }
  return VideoColors{nclx->color_primaries, nclx->transfer_characteristics,
                     nclx->matrix_coefficients, nclx->full_range_flag != 0};
}

std::vector<std::uint8_t> profile_in(const heif_image_handle* handle, Raster& raster) {
  const std::size_t size = heif_image_handle_get_raw_color_profile_size(handle);
  if (size == 0 || size > kMaxProfileBytes) {
    return fit_to_profile(raster, colors_in(handle).value_or(VideoColors()));
  }
  std::vector<std::uint8_t> profile(size);
  heif_image_handle_get_raw_color_profile(handle, profile.data());
  return profile;
}

struct PlaneView {
  const std::uint8_t* samples = nullptr;
  int stride = 0;
  Size size;

  PlaneView(const heif_image* image, heif_channel channel)
      : size(size_from(heif_image_get_width(image, channel),
                       heif_image_get_height(image, channel))) {
    samples = heif_image_get_plane_readonly(image, channel, &stride);
  }
};

Raster shrink_planes(const heif_image* image, Size target) {
  const auto shrunk = [&](heif_channel channel) {
    const PlaneView plane(image, channel);
    const int bits = heif_image_get_bits_per_pixel_range(image, channel);
    Shrinker shrinker(extent_of(plane.size), 1, target);
    std::vector<std::uint8_t> room(plane.size.width);
    for (std::size_t row = 0; row < plane.size.height; ++row) {
      shrinker.add_row(
          row, as_bytes(plane.samples + row * plane.stride, room.size(), bits, room.data()));
    }
    return std::move(shrinker).finish().samples;
  };
  return interleave({shrunk(heif_channel_R), shrunk(heif_channel_G), shrunk(heif_channel_B)},
                    target);
}

Raster shrink_rgba(const heif_image* image, bool is_premultiplied, Size target) {
  const PlaneView plane(image, heif_channel_interleaved);
  RowShrinker shrinker(plane.size, {.has_alpha = true, .is_premultiplied = is_premultiplied},
                       target);
  for (std::size_t row = 0; row < plane.size.height; ++row) {
    shrinker.add_row(row, plane.samples + row * plane.stride);
  }
  return std::move(shrinker).finish();
}

/// profile_in() applies the colour numbers, so a libheif that would do that too is told not to.
void keep_colors(auto& options) {
  constexpr int kFirstVersion = 10;
  if constexpr (requires { options.output_image_nclx_profile_passthrough; }) {
    if (options.version >= kFirstVersion) {
      options.output_image_nclx_profile_passthrough = 1;
    }
  }
}

tl::expected<Raster, DecodeError> read_pixels(const heif_image_handle* handle, Size target) {
  // libheif works in planes, so taking those saves a pass.
  const bool takes_planes = heif_image_handle_has_alpha_channel(handle) == 0;
  const HeifOwned<heif_decoding_options, heif_decoding_options_free> options(
      heif_decoding_options_alloc());
  options->convert_hdr_to_8bit = takes_planes ? 0 : 1;
  keep_colors(*options);
  heif_image* decoded = nullptr;
  const heif_error error = heif_decode_image(
      handle, &decoded, heif_colorspace_RGB,
      takes_planes ? heif_chroma_444 : heif_chroma_interleaved_RGBA, options.get());
  if (error.subcode == heif_suberror_Security_limit_exceeded) {
    // The size has passed akin's own limits. libheif 1.23.1 says this of any deep crop.
    return beyond_libheif(error);
  }
  if (error.code != heif_error_Ok) {
    return failure(error);
  }

  const HeifImage image(decoded);
  // A grid has a size of its own, which libheif 1.15 does not hold against the one that it gave.
  const heif_channel channel = takes_planes ? heif_channel_R : heif_channel_interleaved;
  if (heif_image_get_width(decoded, channel) <= 0 || heif_image_get_height(decoded, channel) <= 0) {
    return damaged("it has no pixels");
  }
  return takes_planes
             ? shrink_planes(decoded, target)
             : shrink_rgba(decoded, heif_image_handle_is_premultiplied_alpha(handle) != 0, target);
}

tl::expected<Raster, DecodeError> read_item(const heif_image_handle* handle, Size target,
                                            const FrameCodec* codec) {
  const Size stored_size = size_from(heif_image_handle_get_ispe_width(handle),
                                     heif_image_handle_get_ispe_height(handle));
  if (Verdict fits = check_size(stored_size, kHeldBytesAPixel); !fits) {
    return tl::unexpected(fits.error());
  }

  std::optional<FramePlugin> plugin;
  if (codec != nullptr) {
    plugin.emplace(*codec, FramePlugin::Request{stored_size, colors_in(handle),
                                                heif_image_handle_has_alpha_channel(handle) != 0,
                                                shows_blocks(size_of(handle), target)});
  }
  return read_pixels(handle, target);
}

/// Without a `codec`, libheif's own decoders do the work.
StoredOrError read_primary(Input input, std::uint32_t side, const FrameCodec* codec) {
  static const heif_reader reader = make_reader();
  const Context context(heif_context_alloc());
  // Each core has a decoder process of its own.
  heif_context_set_max_decoding_threads(context.get(), 0);
#if LIBHEIF_NUMERIC_VERSION >= 0x01130000
  // From 1.19 on it stops at a thousand items, and each tile of a large picture is one.
  heif_context_get_security_limits(context.get())->max_items = UINT16_MAX;
#endif

  heif_image_handle* opened = nullptr;
  heif_error error = heif_context_read_from_reader(context.get(), &reader, &input, nullptr);
  if (error.code == heif_error_Ok) {
    error = heif_context_get_primary_image_handle(context.get(), &opened);
  }
  if (error.code != heif_error_Ok) {
    return failure(error);
  }

  const Handle primary(opened);
  const Size size = size_of(primary.get());
  const Size target = shrunk_size(size, side);
  return check_size(size)
      .and_then([&] {
        if (const Handle thumbnail = usable_thumbnail(primary.get(), target)) {
          if (auto raster = read_item(thumbnail.get(), target, codec)) {
            return raster;
          }
        }
        return read_item(primary.get(), target, codec);
      })
      .map([&](Raster raster) {
        std::vector<std::uint8_t> profile = profile_in(primary.get(), raster);
        return Stored{std::move(raster), size, 1, std::move(profile)};
      });
}

StoredOrError read_by_any_decoder(const Input& input, std::uint32_t side, const FrameCodec& codec) {
  StoredOrError stored = read_primary(input, side, &codec);
  if (stored || stored.error().cause == DecodeError::Cause::kTooLarge) {
    return stored;
  }
  // libheif's own decoders forgive more, some systems have libavcodec without HEVC, and a later
  // libheif may refuse the plugin.
  return read_primary(input, side, nullptr);
}

}  // namespace

StoredOrError decode_heif(Source& source, std::uint32_t side, const FrameCodec& codec) {
  // It fails if any plugin does not load, be that only an encoder.
  [[maybe_unused]] static const heif_error started = heif_init(nullptr);

  StoredOrError stored = read_by_any_decoder({{source}, {}}, side, codec);
  if (stored || stored.error().cause != DecodeError::Cause::kDamaged) {
    return stored;
  }
  if (has_only_other_codecs(source)) {
    return refusal(DecodeError::Cause::kUnsupported, "is a HEIF file in neither HEVC nor AV1");
  }
  std::vector<std::uint64_t> needless = needless_references(source);
  return needless.empty() ? stored
                          : read_by_any_decoder({{source}, std::move(needless)}, side, codec);
}

}  // namespace sig
