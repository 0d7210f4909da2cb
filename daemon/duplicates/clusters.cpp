#include "daemon/duplicates/clusters.hpp"

#include <algorithm>
#include <mutex>

#include "daemon/duplicates/checkpoints.hpp"
#include "libsig/match/copies/groups/groups.hpp"

namespace akind {
namespace {

using Labels = std::vector<std::uint32_t>;

/// What earlier requests have found at one strictness.
class ClusterCache {
 public:
  ClusterCache(const GroupSearch& search, sig::Strictness strictness)
      : search_(search),
        strictness_(static_cast<std::uint32_t>(strictness)),
        members_(load_comparisons<ClusterMember>(search.folder)) {
    const auto others = std::stable_partition(
        members_.begin(), members_.end(),
        [&](const ClusterMember& member) { return member.strictness == strictness_; });
    others_.assign(others, members_.end());
    members_.erase(others, members_.end());
  }

  /// Null for a picture that has not been compared.
  ClusterMember* find(PictureRow picture) {
    const std::array name{short_name(search_.snapshot.content(picture))};
    const auto found = std::ranges::lower_bound(members_, name, {}, &ClusterMember::pictures);
    return found == members_.end() || found->pictures != name ? nullptr : &*found;
  }

  /// Forgets all other pictures.
  void set_clusters(std::span<const PictureRow> pictures, const Labels& labels) {
    std::vector<ClusterMember> members;
    for (std::size_t at = 0; at < pictures.size(); ++at) {
      const ClusterMember* known = find(pictures[at]);
      const ClusterMember fresh{{short_name(search_.snapshot.content(pictures[at]))}, strictness_};
      members.emplace_back(known != nullptr ? *known : fresh).cluster = labels[at];
    }
    std::ranges::sort(members, {}, &ClusterMember::pictures);
    members_ = std::move(members);
    has_news_ = true;
  }

  /// How a cluster with just these members was split, if it has been.
  std::optional<Labels> parts_of(const Cluster& cluster) {
    const std::uint32_t digest = digest_of(cluster);
    Labels parts;
    for (const PictureRow picture : cluster) {
      const ClusterMember& member = *find(picture);
      if (member.split_among != digest) {
        return std::nullopt;
      }
      parts.push_back(member.part);
    }
    return parts;
  }

  /// Any thread may call this and save(), and parts_of() for another cluster.
  void set_parts(const Cluster& cluster, const Labels& parts) {
    const std::uint32_t digest = digest_of(cluster);
    const std::scoped_lock lock(mutex_);
    for (std::size_t at = 0; at < cluster.size(); ++at) {
      ClusterMember& member = *find(cluster[at]);
      member.split_among = digest;
      member.part = parts[at];
    }
    has_news_ = true;
  }

  void save() {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(has_news_, false)) {
      std::vector<ClusterMember> all = members_;
      all.insert(all.end(), others_.begin(), others_.end());
      save_comparisons(search_.folder, all);
    }
  }

 private:
  std::uint32_t digest_of(const Cluster& cluster) const {
    std::uint64_t digest = 0;
    for (const PictureRow picture : cluster) {
      digest = checksum(bytes_of(search_.snapshot.content(picture)), digest);
    }
    return digest;
  }

  const GroupSearch& search_;
  std::uint32_t strictness_;
  /// Those of this strictness, sorted by picture, and the rest.
  std::vector<ClusterMember> members_;
  std::vector<ClusterMember> others_;
  std::mutex mutex_;
  bool has_news_ = false;
};

/// The runs of two or more `pictures` with one label, each in their order.
std::vector<Cluster> by_label(std::span<const PictureRow> pictures, const Labels& labels) {
  std::vector<std::pair<std::uint32_t, std::size_t>> order;
  order.reserve(pictures.size());
  for (std::size_t at = 0; at < pictures.size(); ++at) {
    order.emplace_back(labels[at], at);
  }
  std::ranges::sort(order);

  std::vector<Cluster> clusters;
  Cluster cluster;
  for (std::size_t at = 0; at < order.size(); ++at) {
    cluster.push_back(pictures[order[at].second]);
    if (at + 1 == order.size() || order[at + 1].first != order[at].first) {
      if (cluster.size() > 1) {
        clusters.push_back(cluster);
      }
      cluster.clear();
    }
  }
  return clusters;
}

/// Gives every picture of `files` a cluster in the cache. Those that it has have all been compared
/// with each other, so newcomers are compared with those outside `files` too.
void compare_newcomers(const Collection& files, sig::Strictness strictness, ClusterCache& cache,
                       const GroupSearch& search) {
  const auto is_known = [&](PictureRow picture) { return cache.find(picture) != nullptr; };
  if (std::ranges::all_of(files.pictures(), is_known)) {
    return;
  }

  const Snapshot& snapshot = search.snapshot;
  sig::RowSet wider = files.files();
  for (const FileRow row : (snapshot.searchable() - wider).members()) {
    wider.assign(row, 1, is_known(snapshot.picture_column()[row]));
  }
  std::optional<Collection> widened;
  if (wider.count() > files.files().count()) {
    widened.emplace(snapshot, std::move(wider));
  }

  const std::span<const PictureRow> pictures = (widened ? *widened : files).pictures();
  std::vector<sig::ClusterLabel> known(pictures.size());
  std::ranges::transform(pictures, known.begin(), [&](PictureRow picture) {
    const ClusterMember* member = cache.find(picture);
    return member != nullptr ? member->cluster : sig::ClusterLabel();
  });
  cache.set_clusters(pictures, sig::find_clusters(snapshot.copies(), pictures, known, strictness,
                                                  {.progress = search.comparing}));
}

/// The part of each member. That is remembered unless a file could not be read, which may pass.
Labels split(const Cluster& cluster, sig::Strictness strictness, ClusterCache& cache,
             const GroupSearch& search) {
  if (std::optional<Labels> parts = cache.parts_of(cluster)) {
    return std::move(*parts);
  }

  std::atomic<bool> is_sure = true;
  const auto noting = [&](auto ask) {
    return [&, ask](const auto&... question) {
      auto answer = ask(question...);
      if (!answer) {
        is_sure = false;
      }
      return answer;
    };
  };
  sig::FileEvidence files = search.evidence();
  files.is_readable = noting(files.is_readable);
  files.look = noting(files.look);

  Labels parts = sig::split_cluster(search.snapshot.copies(), cluster, strictness, files,
                                    {.progress = search.checking});
  if (is_sure) {
    cache.set_parts(cluster, parts);
  }
  return parts;
}

}  // namespace

std::vector<Cluster> clusters_of(const Collection& files, const GroupSearch& search) {
  const sig::Strictness strictness = sig::strictness_for(files.pictures().size());
  ClusterCache cache(search, strictness);
  compare_newcomers(files, strictness, cache, search);

  std::vector<PictureRow> pictures;
  Labels labels;
  for (const PictureRow picture : files.pictures()) {
    if (!search.is_pending(picture)) {
      pictures.push_back(picture);
      labels.push_back(cache.find(picture)->cluster);
    }
  }
  const std::vector<Cluster> clusters = by_label(pictures, labels);

  std::vector<std::vector<Cluster>> parts(clusters.size());
  std::atomic<std::size_t> done = 0;
  Checkpoints checkpoints([&] { cache.save(); });
  GroupSearch counted = search;
  counted.checking = [&](auto, auto) {
    checkpoints.pass();
    search.checking(done, clusters.size());
  };
  checkpoints.run([&] {
    sig::ThreadPool().for_each(clusters.size(), [&](std::size_t at) {
      parts[at] = by_label(clusters[at], split(clusters[at], strictness, cache, counted));
      search.checking(++done, clusters.size());
    });
  });

  std::vector<Cluster> all;
  for (std::vector<Cluster>& some : parts) {
    std::ranges::move(some, std::back_inserter(all));
  }
  return all;
}

}  // namespace akind
