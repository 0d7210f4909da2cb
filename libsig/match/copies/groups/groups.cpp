#include "libsig/match/copies/groups/groups.hpp"

#include <algorithm>
#include <map>

#include "libsig/match/copies/groups/copy_finder.hpp"
#include "libsig/match/copies/groups/disjoint_sets.hpp"

namespace sig {
namespace {

// Pictures are judged in pairs, which may go round in a circle, so the lead changes only so often.
constexpr int kMostChallenges = 3;

/// A small copy of one frame of a burst may pass for a copy of the others. This takes out of
/// `group` each picture that is closer to a larger one of `ungrouped`, which the group does not
/// have.
void leave_to_closer_sources(CopyGroup& group, RowSet ungrouped, copies::CopyFinder& finder) {
  for (const Copy& copy : group.copies) {
    ungrouped.erase(copy.row);
  }
  if (ungrouped.empty()) {
    return;
  }
  std::erase_if(group.copies, [&](const Copy& copy) {
    RowSet larger = ungrouped;
    larger.assign(copy.row, larger.rows() - copy.row, false);
    return !larger.empty() &&
           std::ranges::any_of(finder.copies_of(copy.row, larger), [&](const Copy& source) {
             return source.verdict.score > copy.verdict.score;
           });
  });
}

/// Calls `link` for each picture that is still alone, with its sure copies among those that are
/// too, and with one among the rest.
void link_sure_copies(copies::CopyFinder finder, std::size_t count,
                      const std::function<void(Row, Row)>& link) {
  RowSet alone(count, true);
  RowSet linked(count, false);
  for (Row seed = 0; seed < count; ++seed) {
    if (!alone.contains(seed)) {
      continue;
    }
    std::vector<Copy> found = finder.copies_of(seed, alone);
    if (!linked.empty()) {
      std::ranges::move(finder.copies_of(seed, linked, 1), std::back_inserter(found));
    }
    for (const Copy& copy : found) {
      link(seed, copy.row);
      for (const Row place : {seed, copy.row}) {
        alone.erase(place);
        linked.insert(place);
      }
    }
  }
}

}  // namespace

std::vector<std::uint32_t> split_cluster(const CopyColumns& columns, std::span<const Row> rows,
                                         Strictness strictness, const FileEvidence& files,
                                         const ThreadPool& pool) {
  const std::vector<std::uint32_t> labels = find_clusters(
      columns, rows, std::vector<ClusterLabel>(rows.size()), strictness, {1, pool.progress});
  std::map<std::uint32_t, std::vector<std::uint32_t>> chains;
  for (std::uint32_t place = 0; place < rows.size(); ++place) {
    chains[labels[place]].push_back(place);
  }

  copies::DisjointSets parts(rows.size());
  for (const auto& chain : chains) {
    const std::vector<std::uint32_t>& places = chain.second;
    std::vector<Row> own(places.size());
    std::ranges::transform(places, own.begin(), [&](std::uint32_t place) { return rows[place]; });
    link_sure_copies({columns, own, files, pool}, own.size(),
                     [&](Row a, Row b) { parts.merge(places[a], places[b]); });
  }
  return parts.labels();
}

std::vector<CopyGroup> group_cluster(const CopyColumns& columns, std::span<const Row> rows,
                                     const FileEvidence& files, const ChooseLeader& choose_leader,
                                     const ThreadPool& pool) {
  copies::CopyFinder finder(columns, rows, files, pool);
  RowSet ungrouped(rows.size(), true);
  const auto gather = [&](Row leader) {
    CopyGroup group{leader, finder.copies_of(leader, ungrouped)};
    std::ranges::sort(group.copies, {}, &Copy::row);
    return group;
  };

  std::vector<CopyGroup> groups;
  for (Row seed = 0; seed < rows.size();) {
    CopyGroup group = ungrouped.contains(seed) ? gather(seed) : CopyGroup{};
    if (group.copies.empty()) {
      ++seed;
      continue;
    }

    for (int challenge = 0; challenge < kMostChallenges; ++challenge) {
      const Row challenger = choose_leader(group);
      if (challenger == group.best) {
        break;
      }
      if (CopyGroup rival = gather(challenger); !rival.copies.empty()) {
        group = std::move(rival);
      } else {
        // The search can miss in one direction. No picture is listed under a worse one for that.
        std::erase_if(group.copies, [&](const Copy& copy) { return copy.row == challenger; });
      }
    }

    ungrouped.erase(group.best);
    leave_to_closer_sources(group, ungrouped, finder);
    if (group.copies.empty()) {
      continue;
    }
    group.best = rows[group.best];
    for (Copy& copy : group.copies) {
      ungrouped.erase(copy.row);
      copy.row = rows[copy.row];
    }
    groups.push_back(std::move(group));
  }
  return groups;
}

}  // namespace sig
