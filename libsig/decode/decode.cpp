#include "libsig/decode/decode.hpp"

#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <new>
#include <system_error>

#include "libsig/decode/color_profile.hpp"
#include "libsig/decode/jpeg.hpp"
#include "libsig/decode/limits.hpp"
#include "libsig/decode/orientation.hpp"
#include "libsig/decode/png.hpp"
#include "libsig/decode/source.hpp"

namespace sig {
namespace {

using enum DecodeError::Cause;

tl::unexpected<DecodeError> unreadable(int error) {
  return refusal(kUnreadable, "cannot be read: " + std::generic_category().message(error));
}

StoredOrError run_codec(Format format, Source& source, std::uint32_t side) {
  switch (format) {
    case Format::kJpeg:
      return decode_jpeg(source, side);
    case Format::kPng:
      return decode_png(source, side);
    default:
      return refusal(kUnsupported, "is in a format that akin does not read");
  }
}

tl::expected<Decoded, DecodeError> decode_source(Source& source, std::uint32_t side) {
  std::array<std::uint8_t, kSniffBytes> start{};
  const Format format = sniff(std::as_bytes(std::span(start).first(source.read(0, start))));
  if (format == Format::kNone) {
    return refusal(kNotAPicture, source.size() == 0 ? "is empty" : "is not a picture");
  }

  return check_file_size(source.size())
      .and_then([&] { return run_codec(format, source, side); })
      .map([&](Stored stored) {
        return Decoded{
            upright(to_srgb(std::move(stored.raster), stored.profile), stored.orientation),
            upright(stored.full_size, stored.orientation), format, stored.quality};
      });
}

}  // namespace

tl::expected<Decoded, DecodeError> decode(int descriptor, std::uint32_t side) {
  struct stat status {};
  if (fstat(descriptor, &status) != 0) {
    return unreadable(errno);
  }
  if (!S_ISREG(status.st_mode)) {
    return refusal(kNotAPicture, "is not a regular file");
  }

  Source source(descriptor, status.st_size);
  try {
    auto decoded = decode_source(source, side);
    // To a codec, a failing disk looks like a file that is cut short.
    if (source.error() != 0) {
      return unreadable(source.error());
    }
    return decoded;
  } catch (const std::bad_alloc&) {
    return out_of_memory();
  }
}

}  // namespace sig
