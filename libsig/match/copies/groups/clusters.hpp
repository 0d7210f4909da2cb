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
/// theirs. A cluster may chain, and hold near misses and pictures with no more than a logo in
/// common. Each picture's label is the first position in `rows` of its cluster.
///
/// `rows` are in an order that depends only on the pictures, the larger first. Those with a label
/// in `known` have been sorted before, at this strictness, perhaps along with others.
std::vector<std::uint32_t> find_clusters(const CopyColumns& columns, std::span<const Row> rows,
                                         std::span<const ClusterLabel> known, Strictness strictness,
                                         const ThreadPool& pool);

/// Divides one of those clusters into smaller ones, in which every link has been checked. They are
/// what this would give for all the pictures at once, in whatever batches those came and whichever
/// others have gone: all that decides a link lies within one cluster.
///
/// `were_alone` only saves time. It has places that one earlier call left alone, of whose rows none
/// has gone.
std::vector<std::uint32_t> narrow_cluster(const CopyColumns& columns, std::span<const Row> rows,
                                          const RowSet& were_alone, Strictness strictness,
                                          const ThreadPool& pool);

/// For each label that two or more have, their positions. In the order of the labels.
std::vector<std::vector<std::uint32_t>> by_label(std::span<const std::uint32_t> labels);

}  // namespace sig
