#pragma once

#include "libsig/image/picture.hpp"

namespace sig {

/// What a picture stored with an EXIF `orientation` looks like to the viewer.
Picture upright(Picture stored, int orientation);
Size upright(Size stored, int orientation);

}  // namespace sig
