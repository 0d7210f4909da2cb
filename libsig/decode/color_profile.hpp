#pragma once

#include <cstdint>
#include <span>

#include "libsig/image/picture.hpp"
#include "libsig/image/shrinker.hpp"

namespace sig {

/// Converts by the ICC `profile`. One that is missing, broken or meant for other channels is
/// passed over, as viewers do: grey and RGB are then taken as sRGB, and CMYK as ideal inks.
Picture to_srgb(Raster raster, std::span<const std::uint8_t> profile);

/// Whether to_srgb() changes RGB pixels that have this profile.
bool changes_rgb(std::span<const std::uint8_t> profile);

/// CMYK, with 0 as full ink, to RGB as if the inks were ideal.
void mix_ideal_inks(std::span<const std::uint8_t> cmyk, std::uint8_t* rgb);

}  // namespace sig
