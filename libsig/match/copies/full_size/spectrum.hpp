#pragma once

#include <array>
#include <cstdint>

#include "libsig/image/picture.hpp"

namespace sig {

/// How much detail a picture has at each fineness, up to the finest that its pixels can hold: the
/// power along its rows and columns, in sixths of a doubling. All zero if the picture is tiny.
using Spectrum = std::array<std::uint8_t, 48>;

Spectrum spectrum_of(const Picture& picture);

/// Whether a picture has next to nothing that one `zoom` times smaller could not hold.
bool lacks_detail(const Spectrum& large, float zoom);

/// Whether the smaller of two copies has more of its own finest detail than the larger has.
/// Resampling weakens that detail, whichever way it goes, so this tells which came first.
bool is_crisper(const Spectrum& small, const Spectrum& large, float zoom);

}  // namespace sig
