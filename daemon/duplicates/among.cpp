#include <algorithm>
#include <array>
#include <set>

#include "daemon/duplicates/clusters.hpp"
#include "daemon/duplicates/group_builder.hpp"
#include "daemon/duplicates/keep.hpp"
#include "libsig/match/copies/groups/groups.hpp"
#include "libsig/match/copies/search/confirmation.hpp"

namespace akind {
namespace {

// An edit's source is sought among so many of the largest, which keeps a crowd's time linear.
constexpr std::size_t kMostSources = 16;

/// A picture that holds something which the first of its group lacks.
struct Edit {
  PictureRow picture = 0;
  /// Sorted.
  Words surplus;
  /// Whether it spans the scene with more pixels than the first does. It is then no source.
  bool is_enlarged = false;
};

/// Whether `other` is redundant by `source`, as it would be in a group of the two. An enlargement
/// may hold all of its original, but does not come first.
bool holds_all_of(const Edit& source, const Edit& other, const FilesOf& files,
                  const GroupSearch& search) {
  const Snapshot& snapshot = search.snapshot;
  const sig::FileEvidence evidence = search.evidence();
  if (!std::ranges::includes(source.surplus, other.surplus) ||
      !evidence.may_be_same(source.picture, other.picture)) {
    return false;
  }
  const auto copy = sig::check_sure_copy(snapshot.copies().at(source.picture),
                                         snapshot.copies().at(other.picture), other.picture,
                                         std::bind_front(evidence.check, source.picture));
  const std::array both{source.picture, other.picture};
  return copy && surplus_of_picture(source.picture, *copy, search).empty() &&
         choose_leader({0, {{1, copy->verdict}}}, both, files, search) == 0;
}

/// Finds the edits that are only smaller or recompressed copies of other edits.
Sources sources_among(std::vector<Edit> edits, const FilesOf& files, const GroupSearch& search) {
  const Snapshot& snapshot = search.snapshot;
  std::ranges::stable_sort(edits, std::greater(), [&](const Edit& edit) {
    const auto [width, height] = snapshot.get(edit.picture, attribute::kEncoding).size;
    return std::pair(std::uint64_t{width} * height, files.at(edit.picture).front().stamp.size);
  });

  Sources sources;
  std::vector<Edit> largest;
  for (Edit& edit : edits) {
    search.grouping(0, 0);
    const auto source = std::ranges::find_if(
        largest, [&](const Edit& larger) { return holds_all_of(larger, edit, files, search); });
    if (source != largest.end()) {
      sources[hex_of(snapshot.content(edit.picture))] = hex_of(snapshot.content(source->picture));
    } else if (!edit.is_enlarged && largest.size() < kMostSources) {
      largest.push_back(std::move(edit));
    }
  }
  return sources;
}

/// A group of `leader`'s files, and then those of `copies`.
akin::Group build_group(PictureRow leader, std::span<const sig::Copy> copies, const FilesOf& files,
                        const GroupSearch& search) {
  const std::vector<SurveyedFile>& own = files.at(leader);
  GroupBuilder group(search.snapshot, leader, own.front(),
                     copies.empty() ? compare_equal_files(own[0], own[1]).why
                                    : why_first(leader, copies, files, search));
  for (const SurveyedFile& twin : std::span(own).subspan(1)) {
    group.add_twin(twin);
  }
  std::vector<Edit> edits;
  for (const sig::Copy& copy : copies) {
    search.grouping(0, 0);
    Words surplus = surplus_of_picture(leader, copy, search);
    for (const SurveyedFile& file : files.at(copy.row)) {
      group.add_copy(file, copy, surplus);
    }
    if (!surplus.empty()) {
      std::ranges::sort(surplus);
      edits.push_back({copy.row, std::move(surplus), copy.verdict.advantages.pixels > 0});
    }
  }
  return group.take_with_stand_ins(sources_among(std::move(edits), files, search));
}

/// As choose_leader(), but a picture that is only imported leads no group that has a file here.
sig::Row choose_present_leader(sig::CopyGroup group, const Cluster& cluster, const FilesOf& files,
                               const GroupSearch& search) {
  const auto is_here = [&](sig::Row place) { return files.at(cluster[place]).front().is_here; };
  const auto here = std::ranges::find_if(group.copies, is_here, &sig::Copy::row);
  if (is_here(group.best)) {
    std::erase_if(group.copies, [&](const sig::Copy& copy) { return !is_here(copy.row); });
  } else if (here != group.copies.end()) {
    return here->row;
  }
  return choose_leader(group, cluster, files, search);
}

/// The groups of copies in a cluster, and those of identical files among the rest.
std::vector<akin::Group> groups_in(Cluster cluster, const Survey& survey,
                                   const GroupSearch& search) {
  FilesOf files;
  std::erase_if(cluster, [&](PictureRow picture) {
    return (files[picture] = survey.files_of(picture)).empty();
  });
  std::set<PictureRow> ungrouped(cluster.begin(), cluster.end());

  std::vector<akin::Group> groups;
  const Cluster companions = take_companions(cluster, files, search.snapshot);
  for (const Cluster& part : {cluster, companions}) {
    const auto choose = [&](const sig::CopyGroup& group) {
      return choose_present_leader(group, part, files, search);
    };
    if (part.size() < 2) {
      continue;
    }
    for (const sig::CopyGroup& group :
         sig::group_cluster(search.snapshot.copies(), part, search.evidence(), choose,
                            {.progress = search.grouping})) {
      groups.push_back(build_group(group.best, group.copies, files, search));
      ungrouped.erase(group.best);
      for (const sig::Copy& copy : group.copies) {
        ungrouped.erase(copy.row);
      }
    }
  }
  for (const PictureRow picture : ungrouped) {
    if (files[picture].size() > 1) {
      groups.push_back(build_group(picture, {}, files, search));
    }
  }
  return groups;
}

}  // namespace

std::vector<akin::Group> duplicates_among(const Collection& files, const GroupSearch& search) {
  std::vector<Cluster> clusters =
      search.identical ? std::vector<Cluster>() : clusters_of(files, search);
  sig::RowSet clustered(search.snapshot.pictures(), false);
  for (const Cluster& cluster : clusters) {
    std::ranges::for_each(cluster, [&](PictureRow picture) { clustered.insert(picture); });
  }
  for (const PictureRow picture : files.pictures()) {
    if (!clustered.contains(picture) && files.files_of(picture).size() > 1) {
      clusters.push_back({picture});
    }
  }

  const Survey survey(search.snapshot, files, search.pool, search.protection);
  std::vector<std::vector<akin::Group>> by_cluster(clusters.size());
  std::atomic<std::size_t> done = 0;
  GroupSearch counted = search;
  counted.grouping = [&](auto, auto) { search.grouping(done, clusters.size()); };
  sig::ThreadPool().for_each(clusters.size(), [&](std::size_t at) {
    by_cluster[at] = groups_in(clusters[at], survey, counted);
    search.grouping(++done, clusters.size());
  });

  std::vector<akin::Group> groups;
  for (std::vector<akin::Group>& some : by_cluster) {
    std::ranges::move(some, std::back_inserter(groups));
  }
  return groups;
}

}  // namespace akind
