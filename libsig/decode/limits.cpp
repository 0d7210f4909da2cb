#include "libsig/decode/limits.hpp"

#include <fmt/format.h>

#include <cmath>

#include "libsig/decode/stored.hpp"

namespace sig {
namespace {

/// Rounds up, so that what is over a limit never reads as equal to it.
std::uint64_t millions(double count) {
  return static_cast<std::uint64_t>(std::ceil(count / 1e6));
}

tl::unexpected<DecodeError> too_large(const std::string& what, std::uint64_t limit) {
  return refusal(DecodeError::Cause::kTooLarge, fmt::format("{}; the limit is {}", what, limit));
}

}  // namespace

Verdict check_file_size(std::uint64_t bytes) {
  if (bytes > kMaxFileBytes) {
    return too_large(fmt::format("is {} MB", millions(bytes)), millions(kMaxFileBytes));
  }
  return {};
}

Verdict check_size(Size size, double held_bytes_a_pixel) {
  const std::uint64_t pixels = std::uint64_t{size.width} * size.height;
  if (pixels == 0) {
    return damaged("it has no pixels");
  }
  if (pixels > kMaxPixels) {
    return too_large(fmt::format("is {} megapixels", millions(pixels)), millions(kMaxPixels));
  }
  if (const std::uint32_t longest = std::max(size.width, size.height); longest > kMaxSidePixels) {
    return too_large(fmt::format("is {} pixels long", longest), kMaxSidePixels);
  }
  if (const double held = pixels * held_bytes_a_pixel; held > kMaxWholePictureBytes) {
    return too_large(fmt::format("needs {} MB of memory to decode", millions(held)),
                     millions(kMaxWholePictureBytes));
  }
  return {};
}

Verdict check_rows_present(std::uint64_t rows, std::uint64_t height) {
  if (rows * kLeastPartOfPicture < height) {
    return damaged("it ends after too little of the picture");
  }
  return {};
}

}  // namespace sig
