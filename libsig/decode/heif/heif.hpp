#pragma once

#include <cstdint>

#include "libsig/decode/heif/frame.hpp"
#include "libsig/decode/source.hpp"
#include "libsig/decode/stored.hpp"

namespace sig {

/// Shrinks a HEIC or AVIF file to `side` by `side`, if its picture is a frame of `codec` or a grid
/// of them, as every camera's is.
///
/// libheif would join the tiles, convert them to RGB and turn them, all at full size, and cannot
/// have its decoders leave out their filters. Here the planes are shrunk as they come from `codec`.
StoredOrError decode_heif(Source& source, std::uint32_t side, const FrameCodec& codec);

}  // namespace sig
