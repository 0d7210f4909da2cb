#pragma once

#include <array>
#include <cstdint>

#include "libsig/image/geometry.hpp"
#include "libsig/image/picture.hpp"
#include "libsig/image/plane.hpp"

namespace sig {

/// Rec. 601, as in JPEG and in most conversions to grey.
inline constexpr float kRedLuma = 0.299F;
inline constexpr float kGreenLuma = 0.587F;
inline constexpr float kBlueLuma = 0.114F;

/// Of one pixel, from 0 to 255.
inline float luma(const std::uint8_t* rgb) {
  return kRedLuma * rgb[0] + kGreenLuma * rgb[1] + kBlueLuma * rgb[2];
}

/// Of `count` rows, from `top` on.
FloatPlane luma(const Picture& picture, int top, int count);

/// The Cb or Cr of grey.
inline constexpr float kNeutral = 128;

/// Cb and Cr, as in JPEG, over each `step`th pixel and line from `begin` up to `end`.
std::array<std::uint8_t, 2> mean_chroma(const Picture& picture, Pixel begin, Pixel end, int step);

}  // namespace sig
