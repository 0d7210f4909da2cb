#include "libsig/match/copies/groups/groups.hpp"

#include <algorithm>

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

}  // namespace

std::vector<std::uint32_t> split_cluster(const CopyColumns& columns, std::span<const Row> rows,
                                         const FileEvidence& files, const ThreadPool& pool) {
  copies::CopyFinder finder(columns, rows, files, pool);
  copies::DisjointSets parts(rows.size());
  // Takes the parts that it joins out of `among`. One copy in a part is enough for that.
  const auto join_parts = [&](Row place, RowSet& among) {
    bool has_joined = false;
    while (!among.empty()) {
      const std::vector<Copy> found = finder.copies_of(place, among, 1);
      if (found.empty()) {
        break;
      }
      parts.merge(place, found.front().row);
      among.erase_if([&](Row other) { return parts.are_together(place, other); });
      has_joined = true;
    }
    return has_joined;
  };

  // A seed is a picture that no earlier one has found. It is compared with all others.
  RowSet alone(rows.size(), true);
  RowSet found(rows.size(), false);
  for (Row seed = 0; seed < rows.size(); ++seed) {
    if (!alone.contains(seed) || !finder.may_have_copy(seed)) {
      continue;
    }
    RowSet linked = RowSet(rows.size(), true) - alone;
    const std::vector<Copy> copies = finder.copies_of(seed, alone);
    for (const Copy& copy : copies) {
      parts.merge(seed, copy.row);
      alone.erase(copy.row);
      found.insert(copy.row);
    }
    if (join_parts(seed, linked) || !copies.empty()) {
      alone.erase(seed);
    }
  }

  // That leaves the pairs of which both were found, and which may join two parts.
  for (const std::vector<Row>& part : by_label(parts.labels())) {
    std::vector<Row> own;
    std::ranges::copy_if(part, std::back_inserter(own), [&](Row at) { return found.contains(at); });
    std::ranges::for_each(own, [&](Row place) { found.erase(place); });
    RowSet others = found;
    std::ranges::for_each(own, [&](Row place) { join_parts(place, others); });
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
