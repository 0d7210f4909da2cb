#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "libsig/match/copies/search/find_copies.hpp"
#include "libsig/match/thread_pool.hpp"

namespace sig {

/// Keypoints are alike by chance more often among more pictures. So the larger a collection, the
/// more alike they must be, which keeps the comparisons of each picture to some dozens.
enum class Strictness : std::uint32_t {};
Strictness strictness_for(std::size_t pictures);

using ClusterLabel = std::optional<std::uint32_t>;

/// Sorts pictures into clusters, so that a picture and its copy are in one. Most are alone in
/// theirs. A cluster may chain, and hold near misses. Each picture's label is the first position in
/// `rows` of its cluster.
///
/// `rows` are in an order that depends only on the pictures, the larger first. Those with a label
/// in `known` have all been compared with each other, at this strictness, and equal labels mean one
/// cluster. Whether two pictures are linked depends on them alone, so the clusters are the same
/// whether they come all at once or a few at a time.
std::vector<std::uint32_t> find_clusters(const CopyColumns& columns, std::span<const Row> rows,
                                         std::span<const ClusterLabel> known, Strictness strictness,
                                         const ThreadPool& pool);

}  // namespace sig
