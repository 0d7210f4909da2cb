#pragma once

#include <cstdint>

#include "libsig/decode/heif/frame.hpp"
#include "libsig/decode/source.hpp"
#include "libsig/decode/stored.hpp"

namespace sig {

/// Shrinks a HEIC or AVIF file to `side` by `side`. libheif reads it, with `codec` in place of its
/// own decoder for that format. A module always names the same codec.
StoredOrError decode_heif(Source& source, std::uint32_t side, const FrameCodec& codec);

}  // namespace sig
