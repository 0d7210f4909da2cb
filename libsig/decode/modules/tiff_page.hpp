#pragma once

#include "libsig/decode/picture.hpp"
#include "libsig/decode/source.hpp"

namespace sig {

/// The size of a TIFF file's first page if that says it is a finished picture, in grey or colour.
/// Zero if it holds a sensor's values, or does not say. BigTIFF is not read.
Size finished_first_page(Source& source);

}  // namespace sig
