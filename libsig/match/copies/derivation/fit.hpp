#pragma once

#include "libsig/match/copies/derivation/rendition.hpp"
#include "libsig/match/copies/derivation/resampler.hpp"

namespace sig::derivation {

/// The resampler that takes `source` closest to `copy`, by least squares on some busy patches.
Resampler fit_resampler(const Picture& source, const Rendition& copy);

}  // namespace sig::derivation
