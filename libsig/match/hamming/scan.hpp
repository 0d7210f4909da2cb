#pragma once

#include <cstddef>

#include "libsig/match/hamming/level.hpp"
#include "libsig/match/hamming/row_set.hpp"
#include "libsig/match/hamming/shortlist.hpp"

namespace sig {

/// Offers `shortlist` each row of `among` that may get in, from block `first` up to block `end`.
/// A block is the 64 rows of one word of `among`.
void scan(const Level& level, const RowSet& among, std::size_t first, std::size_t end,
          Shortlist& shortlist);

}  // namespace sig
