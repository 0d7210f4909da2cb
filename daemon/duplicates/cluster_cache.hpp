#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "daemon/index/comparisons.hpp"
#include "libsig/match/copies/groups/clusters.hpp"

namespace akind {

using Labels = std::vector<std::uint32_t>;

/// The clusters that earlier requests have found at one strictness, and how they were split. The
/// pictures that it has have all been compared with each other.
class ClusterCache {
 public:
  /// The part of a picture that narrow_cluster() has left alone.
  static constexpr std::uint32_t kAlone = UINT32_MAX;

  /// It refers to `snapshot`.
  ClusterCache(const Snapshot& snapshot, std::filesystem::path folder, sig::Strictness strictness);

  /// Nothing for a picture that has not been compared.
  sig::ClusterLabel cluster_of(PictureRow picture) const;
  /// Forgets all other pictures.
  void set_clusters(std::span<const PictureRow> pictures, const Labels& labels);

  /// How a cluster with just these members was split, if it has been. Any thread may call these
  /// four, with a cluster of its own.
  std::optional<Labels> parts_of(std::span<const PictureRow> cluster) const;
  /// As narrow_cluster() takes them.
  sig::RowSet were_alone(std::span<const PictureRow> cluster) const;
  void set_parts(std::span<const PictureRow> cluster, const Labels& parts);
  /// Writes the file, if anything is new.
  void save();

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  std::uint32_t digest_of(std::span<const PictureRow> cluster) const;

  const Snapshot& snapshot_;
  std::filesystem::path folder_;
  std::uint32_t strictness_;
  /// Those of every strictness, and for each picture its place among them at this one.
  std::vector<ClusterMember> members_;
  std::vector<std::uint32_t> place_of_;
  std::mutex mutex_;
  bool has_news_ = false;
};

}  // namespace akind
