#pragma once

#include "libsig/match/copies/full_size/residual.hpp"

namespace sig::copies {

/// Whether each picture has noise that the other lacks, as two exposures do. A copy keeps its
/// source's noise or loses it.
bool have_independent_noise(const Registration& registration, const Residual& residual);

/// For two pictures of one size, read as they stand.
NoiseSamples sample_noise(const Registration& registration, const Residual& residual);

}  // namespace sig::copies
