#pragma once

#include <cstdint>
#include <span>

#include "libsig/decode/picture.hpp"

namespace sig {

/// The orientation, 1 to 8, in an EXIF block with or without its "Exif" prefix; 1 if it has none.
int exif_orientation(std::span<const std::uint8_t> exif);

/// What a picture stored with `orientation` looks like to the viewer.
Picture upright(Picture stored, int orientation);
Size upright(Size stored, int orientation);

}  // namespace sig
