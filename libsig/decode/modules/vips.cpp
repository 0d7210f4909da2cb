// GIF, TIFF and BMP. Loaders are called by name, so that libvips never picks one of its
// others (PDF, SVG, ...) by a file's content. Of an animation or a document, the first frame.

#include <vips/vips.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <optional>
#include <sstream>
#include <string_view>
#include <vector>

#include "libsig/decode/limits.hpp"
#include "libsig/decode/modules.hpp"
#include "libsig/decode/modules/tiff_page.hpp"
#include "libsig/decode/row_shrinker.hpp"

namespace sig {
namespace {

template <typename T>
using Reference = std::unique_ptr<T, decltype([](T* object) { g_object_unref(object); })>;
using Image = Reference<VipsImage>;

struct Loader {
  const char* operation;
  /// What it holds of the whole picture, measured as peak memory on large files.
  double held_bytes_a_pixel;
};

Loader loader_for(Format format) {
  switch (format) {
    case Format::kGif:
      return {"gifload_source", 5};
    case Format::kBmp:
      return {"magickload_buffer", 13};
    default:
      return {"tiffload_source", 0};
  }
}

/// Rows fetched at once.
constexpr int kStripRows = 16;

bool start_vips() {
  // Vector code would be compiled at run time, which a hardened service may not do.
  g_setenv("VIPS_NOVECTOR", "1", TRUE);
  // Each core has a decoder process of its own.
  g_setenv("MAGICK_THREAD_LIMIT", "1", TRUE);
  g_log_set_default_handler([](const char*, GLogLevelFlags, const char*, void*) {}, nullptr);
  if (VIPS_INIT("akin") != 0) {
    return false;
  }
  vips_concurrency_set(1);
  vips_cache_set_max(0);
  return true;
}

tl::unexpected<DecodeError> failure() {
  const std::string_view message = vips_error_buffer();
  if (message.find("out of memory") != std::string_view::npos) {
    return out_of_memory();
  }
  // libvips, libtiff and ImageMagick have no codes for their errors.
  for (const char* words :
       {"nsupported", "not supported", "not implemented", "not configured", "bits per sample",
        "samples per pixel", "samples_per_pixel", "photometric"}) {
    if (const std::size_t at = message.find(words); at != std::string_view::npos) {
      const std::string_view line = message.substr(message.rfind('\n', at) + 1);
      return refusal(
          DecodeError::Cause::kUnsupported,
          "is beyond the installed libvips: " + std::string(line.substr(0, line.find('\n'))));
    }
  }
  return damaged(message.empty() ? "its codec gives no reason" : std::string(message));
}

/// A file as libvips reads it. Must outlive the images that it loads.
class Input {
 public:
  Input(Format format, Source& source) : format_(format), cursor_{source} {}

  /// Reads only the header; pixels follow on demand. Null on failure.
  Image load() {
    const Loader loader = loader_for(format_);
    VipsImage* image = nullptr;
    if (format_ == Format::kBmp) {
      whole_file_ = cursor_.source.bytes(0, cursor_.source.size());
      // ImageMagick refuses a file that is not as long as its header says, though it be only
      // padded.
      const std::uint32_t length = GUINT32_TO_LE(whole_file_.size());
      if (whole_file_.size() >= 2 + sizeof length) {
        std::memcpy(&whole_file_[2], &length, sizeof length);
      }
      vips_magickload_buffer(whole_file_.data(), whole_file_.size(), &image, nullptr);
      return Image(image);
    }

    const Reference<VipsSourceCustom> stream(vips_source_custom_new());
    g_signal_connect(stream.get(), "read", G_CALLBACK(on_read), &cursor_);
    g_signal_connect(stream.get(), "seek", G_CALLBACK(on_seek), &cursor_);
    // From 8.17 on, libvips refuses a strip of over 50 MB. The sandbox has a limit of its own.
    const bool has_limit =
        format_ == Format::kTiff && 100 * vips_version(0) + vips_version(1) >= 817;
    vips_call(loader.operation, stream.get(), &image, "access", VIPS_ACCESS_SEQUENTIAL,
              has_limit ? "unlimited" : nullptr, TRUE, nullptr);
    return Image(image);
  }

 private:
  static gint64 on_read(VipsSourceCustom* /*stream*/, void* bytes, gint64 count, Cursor* cursor) {
    return cursor->read(bytes, count);
  }

  static gint64 on_seek(VipsSourceCustom* /*stream*/, gint64 offset, int whence, Cursor* cursor) {
    return cursor->seek(offset, whence);
  }

  Format format_;
  Cursor cursor_;
  std::vector<std::uint8_t> whole_file_;
};

/// Replaces `image` by what a libvips operation makes of it, or by null.
template <typename... Arguments>
void apply(Image& image, const char* operation, Arguments... arguments) {
  VipsImage* result = nullptr;
  if (image) {
    vips_call(operation, image.get(), &result, arguments..., nullptr);
  }
  image.reset(result);
}

std::vector<std::uint8_t> profile_in(const VipsImage* image) {
  const void* bytes = nullptr;
  std::size_t size = 0;
  if (vips_image_get_typeof(image, VIPS_META_ICC_NAME) == 0 ||
      vips_image_get_blob(image, VIPS_META_ICC_NAME, &bytes, &size) != 0) {
    return {};
  }
  return {static_cast<const std::uint8_t*>(bytes), static_cast<const std::uint8_t*>(bytes) + size};
}

/// Brings `image` to samples of 8 or 16 bits, keeping its stored values where a profile may have to
/// see them.
void make_integers(Image& image, bool has_profile) {
  const VipsInterpretation space = vips_image_guess_interpretation(image.get());
  const bool is_float = vips_band_format_isfloat(vips_image_get_format(image.get())) != 0;
  if (is_float && (has_profile || space != VIPS_INTERPRETATION_scRGB) &&
      space != VIPS_INTERPRETATION_LAB && space != VIPS_INTERPRETATION_XYZ) {
    // Fractions of full brightness.
    VipsImage* scaled = nullptr;
    vips_linear1(image.get(), &scaled, 255, 0.5, "uchar", TRUE, nullptr);
    image.reset(scaled);
  } else if (is_float || space == VIPS_INTERPRETATION_LABQ || space == VIPS_INTERPRETATION_LABS) {
    apply(image, "colourspace", VIPS_INTERPRETATION_sRGB);
  }
  if (image && vips_image_get_format(image.get()) != VIPS_FORMAT_USHORT) {
    apply(image, "cast", VIPS_FORMAT_UCHAR, "shift", TRUE);
  }
}

/// Leaves grey, RGB or CMYK, and then any alpha. CMYK has 0 as full ink. `alpha` counts from the
/// first band after the colours.
RowLayout choose_bands(Image& image, bool is_cmyk, std::optional<std::uint32_t> alpha) {
  const std::uint32_t bands = image ? vips_image_get_bands(image.get()) : 0;
  const std::uint32_t colors = is_cmyk ? 4 : (bands < 3 ? 1 : 3);
  const bool has_alpha = alpha && colors + *alpha < bands;
  if (image && (is_cmyk || bands > colors + (has_alpha ? 1 : 0))) {
    VipsImage* opacity = nullptr;
    if (has_alpha) {
      vips_extract_band(image.get(), &opacity, colors + *alpha, nullptr);
    }
    const Image held(opacity);
    apply(image, "extract_band", 0, "n", colors);
    if (is_cmyk) {
      apply(image, "invert");
    }
    if (has_alpha) {
      VipsImage* joined = nullptr;
      if (held && image) {
        vips_bandjoin2(image.get(), opacity, &joined, nullptr);
      }
      image.reset(joined);
    }
  }
  return {colors, has_alpha};
}

/// libvips may only note an error in a TIFF's pixels, and leave them black. Its `fail_on` would
/// also refuse harmless faults in the header, which it notes again when it begins on the pixels.
bool has_noted_error(const std::string& of_header) {
  std::istringstream errors(vips_error_buffer());
  for (std::string line; std::getline(errors, line);) {
    if (of_header.find(line) == std::string::npos) {
      return true;
    }
  }
  return false;
}

tl::expected<Raster, DecodeError> read_rows(VipsImage* image, const RowLayout& layout,
                                            Stored& stored, Size target) {
  const Size size = size_from(vips_image_get_width(image), vips_image_get_height(image));
  RowShrinker shrinker(size, layout, target);

  const std::string header_errors = vips_error_buffer();
  vips_error_clear();

  const Reference<VipsRegion> region(vips_region_new(image));
  for (int top = 0; top < static_cast<int>(size.height); top += kStripRows) {
    const VipsRect strip{0, top, static_cast<int>(size.width),
                         std::min<int>(kStripRows, size.height - top)};
    if (vips_region_prepare(region.get(), &strip) != 0 || has_noted_error(header_errors)) {
      if (!check_rows_present(top, size.height)) {
        return failure();
      }
      stored.has_bad_data = true;
      break;
    }

    for (int row = top; row < top + strip.height; ++row) {
      shrinker.add_row(row, VIPS_REGION_ADDR(region.get(), 0, row));
    }
  }
  return std::move(shrinker).finish();
}

StoredOrError read_file(Format format, Source& source, std::uint32_t side, int white_bits) {
  static const bool has_started = start_vips();
  const Loader loader = loader_for(format);
  if (!has_started || vips_type_find("VipsOperation", loader.operation) == 0) {
    return refusal(DecodeError::Cause::kUnsupported,
                   "is in a format that the installed libvips does not read");
  }

  vips_error_clear();
  Input input(format, source);
  Image image = input.load();
  if (!image) {
    return failure();
  }

  Stored stored;
  stored.full_size =
      size_from(vips_image_get_width(image.get()), vips_image_get_height(image.get()));
  stored.orientation = vips_image_get_orientation(image.get());
  stored.profile = profile_in(image.get());
  stored.quality = format == Format::kTiff || format == Format::kBmp ? kLosslessQuality : 0;
  if (Verdict fits = check_size(stored.full_size, loader.held_bytes_a_pixel); !fits) {
    return tl::unexpected(fits.error());
  }

  const bool is_cmyk = vips_image_guess_interpretation(image.get()) == VIPS_INTERPRETATION_CMYK;
  make_integers(image, !stored.profile.empty());
  RowLayout layout =
      choose_bands(image, is_cmyk, format == Format::kTiff ? alpha_among_extras(source) : 0);
  if (!image) {
    return failure();
  }
  layout.mixes_inks = is_cmyk && stored.profile.empty();
  if (vips_image_get_format(image.get()) == VIPS_FORMAT_USHORT) {
    layout.white_bits = white_bits;
  }
  return read_rows(image.get(), layout, stored, shrunk_size(stored.full_size, side))
      .map([&](Raster raster) {
        stored.raster = std::move(raster);
        return std::move(stored);
      });
}

StoredOrError decode_with_vips(Format format, Source& source, std::uint32_t side) {
  return read_at_used_depth(
      [&](int white_bits) { return read_file(format, source, side, white_bits); });
}

}  // namespace

const Codec akin_codec_2 = decode_with_vips;

}  // namespace sig
