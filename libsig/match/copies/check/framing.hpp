#pragma once

#include "libsig/match/copies/check/alignment.hpp"

namespace sig::copies {

/// How a second picture is laid over a first, in the terms of an edit.
struct Framing {
  Framing(const Frame& first, const Frame& second, const Affine& to_second);

  Orientation orientation = 0;
  /// The rest is measured once that is undone. In radians.
  float tilt = 0;
  float shear = 0;
  /// The logarithms of how much more the second is stretched across than down, and of how many
  /// of its pixels span one of the first's.
  float stretch = 0;
  float enlargement = 0;
};

/// Whether cropping, straightening, resizing and framing `wide` can give `close`, or scanning its
/// print again. Moving a camera, or zooming it, leaves traces that they do not.
bool is_editing(const DecodedThumbnail& wide, const DecodedThumbnail& close,
                const Affine& to_close);

}  // namespace sig::copies
