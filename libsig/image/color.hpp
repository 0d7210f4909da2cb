#pragma once

#include <array>
#include <cstdint>

#include "libsig/image/geometry.hpp"
#include "libsig/image/picture.hpp"
#include "libsig/image/plane.hpp"

namespace sig {

/// Of one pixel, from 0 to 255. Rec. 601, as in JPEG and in most conversions to grey.
inline float luma(const std::uint8_t* rgb) {
  return 0.299F * rgb[0] + 0.587F * rgb[1] + 0.114F * rgb[2];
}

/// Of `count` rows, from `top` on.
FloatPlane luma(const Picture& picture, int top, int count);

/// The Cb or Cr of grey.
inline constexpr float kNeutral = 128;

/// Cb and Cr, as in JPEG, over each `step`th pixel and line from `begin` up to `end`.
std::array<std::uint8_t, 2> mean_chroma(const Picture& picture, Pixel begin, Pixel end, int step);

}  // namespace sig
