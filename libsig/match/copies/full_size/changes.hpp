#pragma once

#include <vector>

#include "libsig/match/copies/full_size/residual.hpp"

namespace sig::copies {

/// Cells this far apart belong to one change, as the letters of a word do.
inline constexpr int kMarkReach = 2;

/// The places that differ by `least` grey levels more than noise and editing can explain.
std::vector<Mismatch> changes_in(const Residual& residual, float least, int reach = kMarkReach);

/// Where a caption may lie whose letters are as light as what is behind them.
std::vector<Mismatch> faint_lines_in(const Residual& residual, float least);

/// Whether some changes were laid on one picture, and are not something that moved. Their outline
/// is drawn at the lower limit `least`, since a watermark shows clearly only in parts.
bool are_watermarks(const std::vector<Mismatch>& changes, const Residual& residual, float least);

}  // namespace sig::copies
