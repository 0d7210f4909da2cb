#include "libsig/decode/decode.hpp"

#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <new>
#include <system_error>

#include "libsig/decode/color_profile.hpp"
#include "libsig/decode/jpeg/jpeg.hpp"
#include "libsig/decode/limits.hpp"
#include "libsig/decode/modules.hpp"
#include "libsig/decode/orientation.hpp"
#include "libsig/decode/png/png.hpp"
#include "libsig/decode/source.hpp"
#include "libsig/decode/unconverted.hpp"
#include "libsig/image/ground.hpp"

namespace sig {
namespace {

using enum DecodeError::Cause;

tl::unexpected<DecodeError> unreadable(int error) {
  return refusal(kUnreadable, "cannot be read: " + std::generic_category().message(error));
}

/// Most RAW files are TIFF files by their first bytes. Corrects `format` for those.
StoredOrError decode_raw_or_tiff(Format& format, Source& source, std::uint32_t side) {
  StoredOrError raw = decode_in_module("raw", format, source, side);
  if (raw) {
    format = Format::kRaw;
    return raw;
  }

  // The first picture in a RAW file that LibRaw cannot read is often a preview.
  StoredOrError tiff = decode_in_module("vips", format, source, side);
  return tiff || raw.error().cause == kUnsupported ? tiff : raw;
}

StoredOrError run_codec(Format& format, Source& source, std::uint32_t side) {
  switch (format) {
    case Format::kJpeg:
      return decode_jpeg(source, side);
    case Format::kPng:
      return decode_png(source, side);
    case Format::kHeic:
      return decode_in_module("hevc", format, source, side);
    case Format::kAvif:
      return decode_in_module("av1", format, source, side);
    case Format::kWebp:
      return decode_in_module("webp", format, source, side);
    case Format::kJpegXl:
      return decode_in_module("jxl", format, source, side);
    case Format::kGif:
    case Format::kBmp:
      return decode_in_module("vips", format, source, side);
    case Format::kRaw:
      return decode_in_module("raw", format, source, side);
    case Format::kTiff:
      return decode_raw_or_tiff(format, source, side);
    case Format::kNone:
    case Format::kUnsupported:
      break;
  }
  return refusal(kUnsupported, "is in a format that akin does not read");
}

/// Leaves `stored` the profile that Decoded is to have.
Picture colors_of(Stored& stored, bool converts) {
  const bool is_kept = !converts && stored.raster.channels == 3 && changes_rgb(stored.profile);
  if (is_kept) {
    return to_srgb(std::move(stored.raster), {});
  }
  Picture picture = to_srgb(std::move(stored.raster), stored.profile);
  if (!converts) {
    stored.profile.clear();
  }
  return picture;
}

tl::expected<Unconverted, DecodeError> decode_source(Source& source, std::uint32_t side,
                                                     bool converts) {
  std::array<std::uint8_t, kSniffBytes> start{};
  Format format = sniff(std::as_bytes(std::span(start).first(source.read(0, start))));
  if (format == Format::kNone) {
    return refusal(kNotAPicture, source.size() == 0 ? "is empty" : "is not a picture");
  }

  return check_file_size(source.size())
      .and_then([&] { return run_codec(format, source, side); })
      .map([&](Stored stored) {
        const bool hides_detail = stored.raster.hides_detail;
        Picture picture = colors_of(stored, converts);
        return Unconverted{{on_contrasting_ground(upright(std::move(picture), stored.orientation)),
                            upright(stored.full_size, stored.orientation), format, stored.quality,
                            stored.gain_bits, stored.has_bad_data, std::move(stored.profile)},
                           hides_detail};
      });
}

tl::expected<Unconverted, DecodeError> decode_guarded(Source& source, std::uint32_t side,
                                                      bool converts) {
  try {
    auto decoded = decode_source(source, side, converts);
    // To a codec, a failing disk looks like a file that is cut short.
    if (source.error() != 0) {
      return unreadable(source.error());
    }
    return decoded;
  } catch (const std::bad_alloc&) {
    return out_of_memory();
  }
}

tl::expected<Unconverted, DecodeError> decode_file(int descriptor, std::uint32_t side,
                                                   bool converts) {
  struct stat status {};
  if (fstat(descriptor, &status) != 0) {
    return unreadable(errno);
  }
  if (!S_ISREG(status.st_mode)) {
    return refusal(kNotAPicture, "is not a regular file");
  }

  Source source(descriptor, status.st_size);
  return decode_guarded(source, side, converts);
}

}  // namespace

tl::expected<Decoded, DecodeError> decode(int descriptor, std::uint32_t side) {
  return decode_file(descriptor, side, true);
}

tl::expected<Decoded, DecodeError> decode(Source& source, std::uint32_t side) {
  return decode_guarded(source, side, true);
}

tl::expected<Unconverted, DecodeError> decode_unconverted(int descriptor, std::uint32_t side) {
  return decode_file(descriptor, side, false);
}

}  // namespace sig
