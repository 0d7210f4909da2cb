#pragma once

#include <algorithm>
#include <optional>

#include "libsig/image/picture.hpp"

namespace sig {

class Source;

inline constexpr int kMostVp8Index = 127;

/// The step to which a quantiser rounds, in an orthonormal DCT of 4 × 4 samples, to within a half
/// percent. That for a block's mean is no larger.
inline float vp8_step(int index) {
  const int clamped = std::clamp(index, 0, kMostVp8Index);
  // The table rises by 1, and by one more after each knee. VP8's transform has a gain of 2.
  int step = 4 + clamped;
  for (const int knee : {54, 83, 102, 116}) {
    step += std::max(clamped - knee, 0);
  }
  return static_cast<float>(step) / 2;
}

/// A lossy WebP as it was coded, before its loop filter. Each coefficient then lies within about
/// half a step of what the encoder was given.
struct CodedWebp {
  /// Y, Cb and Cr in the limited range of video, in the places of red, green and blue. Four pixels
  /// share their chroma. In the place of alpha is the index of each pixel's quantiser.
  Picture planes;
  /// What chroma adds to that index, at most.
  int chroma_offset = 0;
  /// As in EXIF. It has not been applied.
  int orientation = 1;
};

/// Nothing unless `source` is a sound, lossy and opaque WebP.
std::optional<CodedWebp> decode_coded_webp(Source& source);

/// The WebP module's second symbol. See modules.hpp.
using WebpPlanesCodec = std::optional<CodedWebp> (*)(Source& source);
extern "C" [[gnu::visibility("default")]] const WebpPlanesCodec akin_webp_planes_1;
inline constexpr const char* kWebpPlanesSymbol = "akin_webp_planes_1";

}  // namespace sig
