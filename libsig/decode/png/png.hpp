#pragma once

#include <cstdint>

#include "libsig/decode/source.hpp"
#include "libsig/decode/stored.hpp"

namespace sig {

/// Shrinks a PNG file to `side` by `side` row by row, interlaced or not.
StoredOrError decode_png(Source& source, std::uint32_t side);

}  // namespace sig
