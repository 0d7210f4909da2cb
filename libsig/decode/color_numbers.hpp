#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "libsig/image/shrinker.hpp"

// Colours that a file describes by numbers, in place of an ICC profile.

namespace sig {

/// As ITU-T H.273 numbers them. The defaults are JPEG's.
struct VideoColors {
  int primaries = 1;
  int transfer = 13;
  int matrix = 6;
  bool is_full_range = true;
};

/// The transfer functions of high dynamic range.
inline constexpr int kPerceptualQuantizer = 16;
inline constexpr int kHybridLogGamma = 18;

/// x and y of red, green, blue and white.
using Chromaticities = std::array<double, 8>;

/// What programs write when they mean sRGB.
inline constexpr double kUsualGamma = 2.2;
inline constexpr Chromaticities kSrgbPrimaries = {0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329};

/// The ICC profile where light is the stored value to the power of `gamma`, for grey or RGB pixels.
/// Nothing if they are to be taken as sRGB.
std::vector<std::uint8_t> profile_of(const Chromaticities& primaries, double gamma,
                                     std::uint32_t channels);

/// The same for a `raster` in `colors`, which it rewrites where no profile can describe it. High
/// dynamic range is cut off at paper white.
std::vector<std::uint8_t> fit_to_profile(Raster& raster, const VideoColors& colors);

std::vector<std::uint8_t> adobe_rgb_profile();

}  // namespace sig
