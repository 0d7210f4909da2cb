#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <tl/expected.hpp>
#include <vector>

#include "libsig/decode/decode.hpp"
#include "libsig/image/shrinker.hpp"

namespace sig {

inline constexpr std::uint8_t kLosslessQuality = 100;

/// What every codec delivers: the picture shrunk, but otherwise as the file stores it. Colour
/// profile and orientation are applied afterwards, in one place and on few pixels.
struct Stored {
  Raster raster;
  Size full_size;
  /// As in EXIF: 1 to 8.
  int orientation = 1;
  /// An ICC profile, or nothing.
  std::vector<std::uint8_t> profile;
  std::uint8_t quality = 0;
  bool has_bad_data = false;
  std::uint8_t gain_bits = 0;
};

using StoredOrError = tl::expected<Stored, DecodeError>;

/// Libraries count in int.
inline Size size_from(int width, int height) {
  return {static_cast<std::uint32_t>(std::max(width, 0)),
          static_cast<std::uint32_t>(std::max(height, 0))};
}

/// The size that a codec shrinks a picture to.
inline Size shrunk_size(Size full_size, std::uint32_t side) {
  return {std::min(full_size.width, side), std::min(full_size.height, side)};
}

/// Whether a video codec's filters are worth their time. They move a few levels across the edges of
/// its blocks, which averaging four pixels each way hides.
inline bool shows_blocks(Size coded, Size target) {
  constexpr std::uint32_t kHidingReduction = 4;
  return coded.width < kHidingReduction * target.width ||
         coded.height < kHidingReduction * target.height;
}

inline tl::unexpected<DecodeError> refusal(DecodeError::Cause cause, std::string reason) {
  return tl::unexpected(DecodeError{cause, std::move(reason)});
}

inline constexpr const char* kEndsTooEarly = "it ends too early";

/// `detail` is the codec's own message, of which the first line is kept.
inline tl::unexpected<DecodeError> damaged(const std::string& detail) {
  return refusal(DecodeError::Cause::kDamaged,
                 "is damaged: " + detail.substr(0, detail.find('\n')));
}

inline tl::unexpected<DecodeError> out_of_memory() {
  return refusal(DecodeError::Cause::kTooLarge, "needs more memory than a decoder may use");
}

}  // namespace sig
