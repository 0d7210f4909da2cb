#pragma once

#include <cstdint>
#include <optional>

#include "libsig/decode/source.hpp"
#include "libsig/image/picture.hpp"

// What a TIFF file says of its first page, and neither LibRaw nor libvips passes on.

namespace sig {

/// Its size if it is a finished picture, in grey or colour. Zero if it holds a sensor's values, or
/// does not say.
Size finished_first_page(Source& source);

/// Which of the channels after its colours is transparency, counted from 0. The others hold such
/// things as an editor's saved selections, or a scanner's infrared.
std::optional<std::uint32_t> alpha_among_extras(Source& source);

}  // namespace sig
