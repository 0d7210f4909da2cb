#pragma once

#include "libsig/decode/heif/items.hpp"
#include "libsig/decode/picture.hpp"

namespace sig {

/// Which of an item's stored pixels the viewer sees, and which way round. An EXIF tag in the file
/// only repeats this, and is not to be applied as well.
struct View {
  Size stored_size;
  /// The part that is not cropped away: its corner and its size, both as stored.
  Size corner;
  Size size;
  /// As in EXIF.
  int orientation = 1;
};

Size stored_size_of(const Item& item);

View view_of(const Item& item);

}  // namespace sig
