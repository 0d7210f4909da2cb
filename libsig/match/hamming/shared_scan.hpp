#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "libsig/match/hamming/ranking.hpp"

namespace sig {

/// Reads the codes once for many queries of one example each, which takes far less time than a scan
/// for each. Gives each example some rows of `among`, in no order, over which rank() has the same
/// first `count` as over `among`, even if any one row is taken out of both. Gives nothing for one
/// that would need very many.
std::vector<std::optional<std::vector<Row>>> contenders(const Ranking& ranking,
                                                        const ShortCodeColumns& columns,
                                                        std::span<const ShortCodes> examples,
                                                        std::size_t count, const RowSet& among);

}  // namespace sig
