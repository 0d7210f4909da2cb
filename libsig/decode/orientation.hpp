#pragma once

#include "libsig/image/geometry.hpp"
#include "libsig/image/picture.hpp"

namespace sig {

/// For an EXIF `orientation`: where the first stored pixel is shown, and whether rows are columns.
Orientation start_of(int orientation);

/// What a picture stored with an EXIF `orientation` looks like to the viewer.
Picture upright(Picture stored, int orientation);
Size upright(Size stored, int orientation);

}  // namespace sig
