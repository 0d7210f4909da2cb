#include "libsig/match/copies/groups/groups.hpp"

#include <algorithm>

#include "libsig/match/copies/groups/copy_finder.hpp"

namespace sig {
namespace {

// Pictures are judged in pairs, which may go round in a circle, so the lead changes only so often.
constexpr int kMostChallenges = 3;

}  // namespace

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
