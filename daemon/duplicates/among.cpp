#include <algorithm>
#include <map>

#include "daemon/duplicates/checkpoints.hpp"
#include "daemon/duplicates/keep.hpp"
#include "libsig/match/copies/groups/clusters.hpp"

namespace akind {
namespace {

/// In the order of a Collection.
using Cluster = std::vector<PictureRow>;
using Labels = std::vector<sig::Clusters::Label>;

/// `known` is sorted, as save_labels() leaves it.
sig::Clusters::Label label_of(const Content& content, std::span<const ClusterMember> known) {
  const std::array name{short_name(content)};
  const auto found = std::ranges::lower_bound(known, name, {}, &ClusterMember::pictures);
  return found == known.end() || found->pictures != name ? sig::Clusters::Label() : found->cluster;
}

void save_labels(std::span<const PictureRow> pictures, const Labels& labels,
                 const GroupSearch& search) {
  std::vector<ClusterMember> members;
  for (std::size_t at = 0; at < pictures.size(); ++at) {
    if (const sig::Clusters::Label label = labels[at]) {
      members.push_back({{short_name(search.snapshot.content(pictures[at]))}, *label});
    }
  }
  std::ranges::sort(members, {}, &ClusterMember::pictures);
  save_comparisons(search.folder, members);
}

/// The cluster of each of `pictures`, of which those in `known` have been compared before.
Labels compare_pictures(std::span<const PictureRow> pictures, std::span<const ClusterMember> known,
                        const GroupSearch& search) {
  Labels labels(pictures.size());
  std::ranges::transform(pictures, labels.begin(), [&](PictureRow picture) {
    return label_of(search.snapshot.content(picture), known);
  });
  if (pictures.size() == known.size() && std::ranges::count(labels, sig::Clusters::Label()) == 0) {
    return labels;
  }

  const sig::CopyColumns columns = search.snapshot.copies();
  sig::Clusters clusters(columns, pictures, labels);
  Checkpoints checkpoints([&] { save_labels(pictures, clusters.labels(), search); });
  const auto progress = [&](std::size_t done, std::size_t total) {
    checkpoints.pass();
    search.comparing(done, total);
  };
  checkpoints.run([&] { clusters.compare({.progress = progress}); });
  return clusters.labels();
}

/// The clusters of two or more among `files`.
std::vector<Cluster> clusters_of(const Collection& files, const GroupSearch& search) {
  // Those that are remembered have all been compared with each other, so newcomers must be compared
  // with those outside `files` too.
  const Snapshot& snapshot = search.snapshot;
  const std::vector<ClusterMember> known = load_comparisons<ClusterMember>(search.folder);
  sig::RowSet wider = files.files();
  for (const FileRow row : (snapshot.searchable() - wider).members()) {
    wider.assign(row, 1,
                 label_of(snapshot.content(snapshot.picture_column()[row]), known).has_value());
  }
  std::optional<Collection> widened;
  if (wider.count() > files.files().count()) {
    widened.emplace(snapshot, std::move(wider));
  }
  const std::span<const PictureRow> pictures = (widened ? *widened : files).pictures();
  const Labels labels = compare_pictures(pictures, known, search);

  std::vector<std::pair<sig::Clusters::Label, PictureRow>> labelled;
  for (std::size_t at = 0; at < pictures.size(); ++at) {
    if (files.contains(pictures[at])) {
      labelled.emplace_back(labels[at], pictures[at]);
    }
  }
  std::ranges::stable_sort(labelled, {}, [](const auto& pair) { return pair.first; });

  std::vector<Cluster> clusters;
  Cluster cluster;
  for (std::size_t at = 0; at < labelled.size(); ++at) {
    cluster.push_back(labelled[at].second);
    if (at + 1 == labelled.size() || labelled[at + 1].first != labelled[at].first) {
      if (cluster.size() > 1) {
        clusters.push_back(cluster);
      }
      cluster.clear();
    }
  }
  return clusters;
}

std::vector<sig::CopyGroup> divide(Cluster cluster, const Collection& files,
                                   const GroupSearch& search, const sig::ThreadPool& threads) {
  std::vector<sig::CopyGroup> groups;
  for (const Cluster& part : {take_companions(cluster, files, search.snapshot), Cluster(cluster)}) {
    const auto choose = [&](const sig::CopyGroup& group) {
      return choose_leader(group, part, files, search);
    };
    std::ranges::move(
        sig::group_cluster(search.snapshot.copies(), part, search.evidence(), choose, threads),
        std::back_inserter(groups));
  }
  return groups;
}

}  // namespace

std::vector<akin::Group> duplicates_among(const Collection& files, const GroupSearch& search) {
  const std::vector<Cluster> clusters =
      search.identical ? std::vector<Cluster>() : clusters_of(files, search);

  std::vector<std::vector<sig::CopyGroup>> divided(clusters.size());
  std::atomic<std::size_t> done = 0;
  const sig::ThreadPool threads{
      .progress = [&](auto, auto) { search.grouping(done, clusters.size()); }};
  threads.for_each(clusters.size(), [&](std::size_t at) {
    divided[at] = divide(clusters[at], files, search, threads);
    ++done;
  });

  std::vector<akin::Group> groups;
  sig::RowSet listed(search.snapshot.pictures(), false);
  const auto add = [&](PictureRow picture, const sig::CopyVerdict* verdict) {
    listed.insert(picture);
    search.add_files(groups.back(), picture,
                     distinct_files(search.snapshot, files.files_of(picture), is_better_kept),
                     verdict);
  };
  for (const std::vector<sig::CopyGroup>& some : divided) {
    for (const sig::CopyGroup& group : some) {
      groups.emplace_back();
      add(group.best, nullptr);
      for (const sig::Copy& copy : group.copies) {
        add(copy.row, &copy.verdict);
      }
    }
  }
  for (const PictureRow picture : files.pictures()) {
    if (!listed.contains(picture) && files.files_of(picture).size() > 1) {
      groups.emplace_back();
      add(picture, nullptr);
    }
  }
  // Two names may have turned out to be one file.
  std::erase_if(groups, [](const akin::Group& group) { return group.files.size() < 2; });
  return groups;
}

}  // namespace akind
