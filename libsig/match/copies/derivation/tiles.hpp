#pragma once

#include <array>

#include "libsig/image/geometry.hpp"
#include "libsig/image/picture.hpp"
#include "libsig/image/plane.hpp"

// Pictures are compared a tile at a time, so that only their bytes are ever held whole.

namespace sig::derivation {

using Channels = std::array<FloatPlane, 3>;

/// Video has 219 levels of luma and 224 of chroma.
inline constexpr float kVideoLumaGain = 255.0F / 219;
inline constexpr float kVideoChromaGain = 255.0F / 224;

/// The red, green and blue of a part of `picture`. Beyond the picture's edge, that edge repeats.
Channels channels_of(const Picture& picture, Pixel corner, Pixel size);

/// Clips to what a file can hold, and converts as JPEG does, but with zero as the chroma of grey.
Channels to_ycbcr(Channels rgb);

/// Halves the chroma of a JPEG that keeps it so, which gives it back as it was coded: the decoder's
/// interpolation is undone. The result lacks kChromaMargin of the plane's pixels on each side.
inline constexpr int kChromaMargin = 8;
FloatPlane coded_chroma(const FloatPlane& interpolated);

/// From Y, Cb and Cr in the limited range of video to the scale of to_ycbcr(). Nothing is clipped.
Channels to_full_range(Channels ycbcr);

/// From the levels of sRGB to amounts of light, and back. Both run from 0 to 255.
FloatPlane to_light(FloatPlane levels);
FloatPlane to_levels(FloatPlane light);

/// The orthonormal DCT of each block of 8 × 8, in that block's place.
FloatPlane block_dct(const FloatPlane& plane);

/// As block_dct(), in VP8's basis. Each block has the DCTs of its four quarters, interleaved so
/// that frequencies rise in the same way. Their four means are transformed once more, to put the
/// block's own mean first.
FloatPlane quarters_dct(const FloatPlane& plane);

}  // namespace sig::derivation
