#pragma once

#include <cstdint>

#include "libsig/decode/source.hpp"
#include "libsig/decode/stored.hpp"

namespace sig {

/// Decodes no more of a JPEG file than a picture of `side` by `side` needs.
StoredOrError decode_jpeg(Source& source, std::uint32_t side);

}  // namespace sig
