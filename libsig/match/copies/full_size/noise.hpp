#pragma once

#include "libsig/match/copies/full_size/residual.hpp"

namespace sig::copies {

/// Whether only one of two pictures has been through a coarse JPEG, whatever it was saved as since.
/// Its blocks are then noise of its own.
bool is_one_crushed(const Registration& registration, const Residual& residual);

/// Whether each picture has noise that the other lacks, as two exposures do. A copy keeps its
/// source's noise or loses it.
bool have_independent_noise(const Registration& registration, const Residual& residual);

/// For two pictures of one size, read as they stand.
NoiseSamples sample_noise(const Registration& registration, const Residual& residual);

}  // namespace sig::copies
