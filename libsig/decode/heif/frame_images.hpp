#pragma once

#include "libsig/decode/heif/frame.hpp"
#include "libsig/decode/heif/owned.hpp"

// A frame as libheif holds pictures. libheif insists on the frame's size and depth.

namespace sig {

/// The planes as they are coded.
HeifImage coded_image(const Frame& frame);

/// Planes of red, green and blue, which libheif joins and turns with no conversion of its own.
/// However deep, they are precise to eight bits.
HeifImage rgb_image(const Frame& frame, VideoColors colors);

}  // namespace sig
