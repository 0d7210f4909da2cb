#pragma once

#include "libsig/match/copies/derivation/noise.hpp"

namespace sig::derivation {

/// Errors that do not average out over many blocks, as a codec's do. Each is over the most that a
/// codec causes.
struct ToneShifts {
  /// Over the whole picture.
  float luma = 0;
  float chroma = 0;
  /// In any one region, and any channel.
  float region = 0;
};

ToneShifts tone_shifts_in(const Residual& residual, const Noise& noise);

}  // namespace sig::derivation
