#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "libsig/match/similar/look_alikes.hpp"

namespace sig {

/// How many of the best matches are reordered. Time grows with the square of this.
inline constexpr std::size_t kNeighborhood = 128;

/// Is called for each match in turn, with those before it, and sets its cosine to each of them.
using MeasureCosines =
    std::function<void(std::span<const LookAlike> others, Row row, std::span<float> cosines)>;

/// Reorders the first of `matches`, whose scores are their cosines to the query, by how they hang
/// together with it and with each other: one that the query's close matches also resemble rises,
/// and one that belongs with another group sinks. Equals keep their order.
void reorder_by_neighborhood(std::span<LookAlike> matches, const MeasureCosines& measure);

}  // namespace sig
