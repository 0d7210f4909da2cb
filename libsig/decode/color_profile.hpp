#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "libsig/decode/picture.hpp"
#include "libsig/decode/shrinker.hpp"

namespace sig {

/// Converts by the ICC `profile`. One that is missing, broken or meant for other channels is
/// passed over, as viewers do: grey and RGB are then taken as sRGB, and CMYK as ideal inks.
Picture to_srgb(Raster raster, std::span<const std::uint8_t> profile);

/// Colours as video formats describe them, by numbers in place of a profile.
struct VideoColors {
  enum class Curve : std::uint8_t { kSrgb, kLinear, kPerceptualQuantizer };

  /// x and y of red, green, blue and white.
  std::array<double, 8> chromaticities{};
  Curve curve = Curve::kSrgb;
};

/// The ICC profile that says the same. High dynamic range is cut off at paper white.
std::vector<std::uint8_t> profile_of(const VideoColors& colors);

/// CMYK, with 0 as full ink, to RGB as if the inks were ideal.
void mix_ideal_inks(std::span<const std::uint8_t> cmyk, std::uint8_t* rgb);

}  // namespace sig
