#pragma once

#include <span>
#include <vector>

#include "daemon/duplicates/shots.hpp"
#include "libsig/match/series/moments.hpp"

namespace akind {

/// Links each of `shots` to a few that may be of its moment: those next in time, or the nearest by
/// look where there is no time. A shot that is a copy of another gets no link.
std::vector<sig::series::Link> link_shots(std::span<const Shot> shots, const SeriesSearch& search);

}  // namespace akind
