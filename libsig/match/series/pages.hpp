#pragma once

#include "libsig/image/picture.hpp"
#include "libsig/image/plane.hpp"

namespace sig::series {

/// Whether a picture is mostly thin dark marks on a pale, even ground: a page, whether scanned,
/// photographed or on a screen. Different pages look alike in a thumbnail. `grey` is its luma.
bool is_page(const Picture& picture, const FloatPlane& grey);

}  // namespace sig::series
