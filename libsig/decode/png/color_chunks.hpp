#pragma once

#include <png.h>

#include <cstdint>
#include <vector>

#include "libsig/image/shrinker.hpp"

namespace sig {

/// Has libpng keep the one such chunk that it may be too old to know. Call it before reading.
void keep_color_chunks(png_structp png);

/// The profile for `raster`, by the first of cICP, iCCP, sRGB, and cHRM with gAMA that the file
/// has. That is the standard's order. See fit_to_profile() for why `raster` may change.
std::vector<std::uint8_t> profile_in(png_structp png, png_infop info, Raster& raster);

}  // namespace sig
