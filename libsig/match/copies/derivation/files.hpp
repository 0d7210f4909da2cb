#pragma once

#include <tl/expected.hpp>

#include "libsig/decode/decode.hpp"
#include "libsig/match/copies/derivation/derivation.hpp"

// This runs codecs, so it belongs in the sandbox.

namespace sig {

/// A regular file, and the size that its picture was found to have before.
struct PictureFile {
  int descriptor = -1;
  Size full_size;
};

/// Decodes both files, and measures each as a copy of the other. It holds three bytes for each of
/// their pixels, and fails if either has another size by now. Files of different shapes are not
/// read.
tl::expected<Kinship, DecodeError> measure_kinship(const PictureFile& first,
                                                   const PictureFile& second);

}  // namespace sig
