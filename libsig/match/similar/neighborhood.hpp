#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "libsig/codes/model.hpp"

namespace sig {

/// Reorders `candidates` by how they hang together with the query and with each other: one that the
/// query's close matches also resemble rises, and one that belongs with another group sinks. Gives
/// their positions, best first; equals keep their order. Time grows with the square of their
/// number.
std::vector<std::size_t> order_by_neighborhood(const Embedding& query,
                                               std::span<const Embedding> candidates);

}  // namespace sig
