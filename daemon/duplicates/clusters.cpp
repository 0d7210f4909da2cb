#include "daemon/duplicates/clusters.hpp"

#include <algorithm>

#include "daemon/duplicates/checkpoints.hpp"
#include "daemon/duplicates/cluster_cache.hpp"
#include "libsig/match/copies/groups/groups.hpp"

namespace akind {
namespace {

// A smaller cluster is joined in less time than starting threads for it would save.
constexpr std::size_t kPicturesWorthAThread = 64;

Cluster at_places(std::span<const PictureRow> pictures, std::span<const std::uint32_t> places) {
  Cluster chosen(places.size());
  std::ranges::transform(places, chosen.begin(), [&](std::uint32_t at) { return pictures[at]; });
  return chosen;
}

/// The sets of two or more `pictures` with one label, each in their order.
std::vector<Cluster> clusters_by(const Labels& labels, std::span<const PictureRow> pictures) {
  std::vector<Cluster> clusters = sig::by_label(labels);
  std::erase_if(clusters,
                [&](const Cluster& places) { return labels[places[0]] == ClusterCache::kAlone; });
  for (Cluster& cluster : clusters) {
    cluster = at_places(pictures, cluster);
  }
  return clusters;
}

/// Gives every picture of `files` a cluster in the cache. Those that it has have all been compared
/// with each other, so newcomers are compared with those outside `files` too.
void compare_newcomers(const Collection& files, sig::Strictness strictness, ClusterCache& cache,
                       const GroupSearch& search) {
  const auto is_known = [&](PictureRow picture) { return cache.cluster_of(picture).has_value(); };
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
  std::ranges::transform(pictures, known.begin(),
                         std::bind_front(&ClusterCache::cluster_of, &cache));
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
  files.check = noting(files.check);

  const sig::CopyColumns columns = search.snapshot.copies();
  sig::ThreadPool pool = sig::ThreadPool::for_rows(cluster.size(), kPicturesWorthAThread);
  pool.progress = search.checking;
  const auto narrowed = sig::by_label(
      sig::narrow_cluster(columns, cluster, cache.were_alone(cluster), strictness, pool));
  Labels parts(cluster.size(), ClusterCache::kAlone);
  pool.for_each(narrowed.size(), [&](std::size_t which) {
    const std::vector<std::uint32_t>& places = narrowed[which];
    const Labels own = sig::split_cluster(columns, at_places(cluster, places), files,
                                          {.progress = search.checking});
    for (std::size_t at = 0; at < places.size(); ++at) {
      parts[places[at]] = places[own[at]];
    }
  });
  if (is_sure) {
    cache.set_parts(cluster, parts);
  }
  return parts;
}

}  // namespace

std::vector<Cluster> clusters_of(const Collection& files, const GroupSearch& search) {
  const sig::Strictness strictness = sig::strictness_for(files.pictures().size());
  ClusterCache cache(search.snapshot, search.folder, strictness);
  compare_newcomers(files, strictness, cache, search);

  std::vector<PictureRow> pictures;
  Labels labels;
  for (const PictureRow picture : files.pictures()) {
    if (const sig::ClusterLabel label = cache.cluster_of(picture);
        label && !search.is_pending(picture)) {
      pictures.push_back(picture);
      labels.push_back(*label);
    }
  }
  const std::vector<Cluster> clusters = clusters_by(labels, pictures);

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
      parts[at] = clusters_by(split(clusters[at], strictness, cache, counted), clusters[at]);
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
