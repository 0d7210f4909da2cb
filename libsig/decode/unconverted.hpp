#pragma once

#include "libsig/decode/decode.hpp"

namespace sig {

/// As decode(), but an opaque RGB picture keeps the colours of its file. The result has a `profile`
/// only if they are not those of sRGB.
tl::expected<Decoded, DecodeError> decode_unconverted(int descriptor, std::uint32_t side);

}  // namespace sig
