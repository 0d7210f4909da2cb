#pragma once

#include <cstdint>
#include <vector>

#include "libsig/decode/source.hpp"

namespace sig {

/// Where a HEIC or AVIF file names the kinds of its needless references between items, in rising
/// order. Those are the ones from metadata, and from any thumbnail or auxiliary picture that does
/// not belong to the primary picture alone.
///
/// Since iOS 18, iPhones attach such items to a recipe for high dynamic range as well. libheif
/// before 1.18 refuses the whole file for that, but passes over references of an unknown kind.
std::vector<std::uint64_t> needless_references(Source& source);

/// Whether a file lists items, and none of them is in HEVC or AV1. To libheif, a picture in a codec
/// that it has never heard of is a missing one.
bool has_only_other_codecs(Source& source);

}  // namespace sig
