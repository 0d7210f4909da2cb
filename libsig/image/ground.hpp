#pragma once

#include <array>
#include <cstdint>

#include "libsig/image/picture.hpp"

// The plain colour that shows through a transparent picture.

namespace sig {

using Srgb = std::array<std::uint8_t, 3>;

/// `picture` on another ground, as an opaque picture. One that is opaque already stays as it is.
Picture flattened(Picture picture, Srgb ground);

/// `picture` on a ground that shows it: white, unless it is white artwork.
Picture on_contrasting_ground(Picture picture);

}  // namespace sig
