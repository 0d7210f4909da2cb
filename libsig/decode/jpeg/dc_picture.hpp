#pragma once

#include <optional>

#include "libsig/decode/jpeg/reader.hpp"

namespace sig {

/// Whether DC terms that still lack their lowest bits are within two levels of 255 of the truth.
bool is_dc_precise(const JQUANT_TBL& quantisation, int missing_bits);

/// The picture made from the blocks' means alone, which is right for a `target` of at most an
/// eighth of its size. Nothing if the file is one to leave to libjpeg.
std::optional<Raster> read_dc_picture(Source& source, const JpegReader& reader, Size target);

}  // namespace sig
