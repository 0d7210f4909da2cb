#pragma once

#include "libsig/match/copies/derivation/blocks.hpp"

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

ToneShifts tone_shifts_in(const Residual& residual, float chroma_noise);

}  // namespace sig::derivation
