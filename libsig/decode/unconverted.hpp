#pragma once

#include "libsig/decode/decode.hpp"

namespace sig {

struct Unconverted : Decoded {
  /// As in a Raster.
  bool hides_detail = false;
};

/// As decode(), but an RGB picture keeps the colours of its file. The result has a `profile`
/// only if they are not those of sRGB.
tl::expected<Unconverted, DecodeError> decode_unconverted(int descriptor, std::uint32_t side);

}  // namespace sig
