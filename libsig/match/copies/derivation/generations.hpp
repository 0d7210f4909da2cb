#pragma once

#include <span>

#include "libsig/match/copies/derivation/coefficients.hpp"

namespace sig::derivation {

/// The luma of one block, as the source predicts it and as the copy has it.
struct BlockPair {
  Coefficients predicted;
  Coefficients found;
};

/// The quality of a JPEG that lay between source and copy on the copy's own grid, or 0 if there was
/// none. Rounding a `sample` to its steps, and then to the copy's `own`, must give most of what the
/// copy's alone do not.
int earlier_quality(std::span<const BlockPair> sample, const Coefficients& own);

}  // namespace sig::derivation
