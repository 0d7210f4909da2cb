#pragma once

#include "libsig/codes/train/split.hpp"

namespace sig {

/// Fits label axes to the meanings of the pictures that are not held out, and chooses how much they
/// and the look count. `look` must have learned only from those before `split.choosing_from`.
MeaningMetric fit_meaning_metric(const Split& split, const Model& look, std::size_t cut_off,
                                 const std::function<void()>& on_progress);

}  // namespace sig
