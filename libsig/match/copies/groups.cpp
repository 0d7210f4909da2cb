#include "libsig/match/copies/groups.hpp"

#include <algorithm>
#include <numeric>

#include "libsig/match/copies/lineup.hpp"

namespace sig {
namespace {

// Merits closer than this are equal.
constexpr float kEqualMerit = 0.015F;
// Merits are measured in pairs and may go round in a circle, so the lead changes only so often.
constexpr int kMostChallenges = 3;

/// The member that deserves to lead `group`, whose rows are places in `rows`.
Row worthiest(const CopyGroup& group, std::span<const Row> rows,
              const std::function<float(Row)>& favour) {
  Row best = group.best;
  float highest = favour(rows[best]);
  for (const Copy& copy : group.copies) {
    const float merit = copy.verdict.merit + favour(rows[copy.row]);
    if (merit > highest + kEqualMerit || (merit > highest - kEqualMerit && copy.row < best)) {
      best = copy.row;
      highest = merit;
    }
  }
  return best;
}

}  // namespace

std::vector<CopyGroup> group_family(const CopyColumns& columns, std::span<const Row> rows,
                                    const std::function<float(Row)>& favour,
                                    const std::function<void()>& on_copy) {
  std::vector<std::uint32_t> places(rows.size());
  std::iota(places.begin(), places.end(), 0);
  const copies::Lineup lineup(columns, rows, std::move(places));
  RowSet ungrouped(rows.size(), true);

  const auto gather = [&](Row leader) {
    CopyGroup group{leader, {}};
    const auto found = [&](Copy copy) {
      group.copies.push_back(std::move(copy));
      on_copy();
    };
    lineup.search(
        leader, 0, ungrouped, [&](Row place) { return place != leader; }, found);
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
      const Row challenger = worthiest(group, rows, favour);
      CopyGroup rival = challenger == group.best ? CopyGroup{} : gather(challenger);
      if (rival.copies.empty()) {
        break;
      }
      group = std::move(rival);
    }

    ungrouped.erase(group.best);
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
