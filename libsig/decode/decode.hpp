#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <tl/expected.hpp>
#include <vector>

#include "libsig/decode/format.hpp"
#include "libsig/image/picture.hpp"

namespace sig {

class Source;

struct Decoded {
  /// The whole picture, shrunk. Its axes may be scaled differently: `full_size` has the true shape.
  Picture picture;
  /// Upright, in the file's own pixels.
  Size full_size;
  Format format = Format::kNone;
  /// How faithful the file's encoding is: a JPEG's quality from 1 to 100, 100 when lossless, and
  /// 0 when unknown.
  std::uint8_t quality = 0;
  /// How many times the samples were doubled, in a file of 16 bits that uses only the lower ones.
  std::uint8_t gain_bits = 0;
  /// Whether the codec had to make up for data that was missing or wrong.
  bool has_bad_data = false;
  /// The ICC profile that the colours were converted from, or nothing.
  std::vector<std::uint8_t> profile{};
};

struct DecodeError {
  enum class Cause : std::uint8_t { kNotAPicture, kUnsupported, kDamaged, kTooLarge, kUnreadable };

  Cause cause = Cause::kDamaged;
  /// Completes a sentence that starts with the file's name: "is 900 megapixels; the limit is 500".
  std::string reason;
};

/// Decodes the regular file open at `descriptor`, whatever its offset. Each side of the result is
/// `side`, or the file's own if that is less. limits.hpp has what is refused as too large.
tl::expected<Decoded, DecodeError> decode(int descriptor, std::uint32_t side = kSide);
tl::expected<Decoded, DecodeError> decode(Source& source, std::uint32_t side);

/// A JPEG file of `picture`, for showing as a thumbnail.
std::vector<std::byte> encode_jpeg(const Picture& picture);

}  // namespace sig
