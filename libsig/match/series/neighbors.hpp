#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "libsig/codes/model.hpp"
#include "libsig/match/thread_pool.hpp"

namespace sig::series {

/// Places in a list of codes, the nearest first.
using Neighbors = std::vector<std::uint32_t>;

/// For each code, about the `count` nearest by Hamming distance of those in the same class. It
/// sorts the codes by one sample of their bits after another, and compares those that come to lie
/// side by side (Charikar, 2002). So the time grows as n log n, and it is the far ones that it
/// misses.
std::vector<Neighbors> nearest_neighbors(std::span<const WideCode> codes,
                                         std::span<const std::uint32_t> classes, std::size_t count,
                                         const ThreadPool& pool);

}  // namespace sig::series
