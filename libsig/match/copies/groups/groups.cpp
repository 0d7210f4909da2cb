#include "libsig/match/copies/groups/groups.hpp"

#include <algorithm>
#include <cmath>

#include "libsig/match/copies/groups/copy_finder.hpp"

namespace sig {
namespace {

// Merits closer than this are equal.
constexpr float kEqualMerit = 0.015F;
// Merits are measured in pairs and may go round in a circle, so the lead changes only so often.
constexpr int kMostChallenges = 3;
// What being the older is worth, where nothing shows which of two was edited: more than the noise
// in their sharpness, and less than any real loss.
constexpr float kAgeWorth = 0.12F;
// A file that is older by this many nanoseconds was not just copied first from a card.
constexpr std::int64_t kClearlyOlder = 60'000'000'000;
// The zooms at which a spectrum can tell an enlarged copy.
constexpr float kLeastEnlargement = 1.1F;
constexpr float kMostEnlargement = 4.5F;

bool is_enlarged(Row large, Row small, float zoom, const FileEvidence& files) {
  if (zoom < kLeastEnlargement || zoom > kMostEnlargement ||
      files.modified(large) / 2 < files.modified(small) / 2 - kClearlyOlder / 2) {
    return false;
  }
  const std::optional<Spectrum> of_large = files.spectrum(large);
  if (!of_large || !lacks_detail(*of_large, zoom)) {
    return false;
  }
  const std::optional<Spectrum> of_small = files.spectrum(small);
  return of_small && is_crisper(*of_small, *of_large, zoom);
}

/// How much better it is to keep `other` than `leader`.
float merit_of(Row other, Row leader, const CopyVerdict& verdict, const FileEvidence& files) {
  float merit = verdict.merit + files.favour(other) - files.favour(leader);
  if (verdict.is_reversible && files.modified(other) != files.modified(leader)) {
    merit += files.modified(other) < files.modified(leader) ? kAgeWorth : -kAgeWorth;
  }

  // Pixels that were made up count against a picture. No file is read unless that could matter.
  const float if_enlarged = merit - 2 * verdict.enlargement;
  const auto [large, small] =
      verdict.enlargement > 0 ? std::pair(other, leader) : std::pair(leader, other);
  if (std::max(merit, if_enlarged) > 0 &&
      is_enlarged(large, small, std::exp(std::abs(verdict.enlargement)), files)) {
    return if_enlarged;
  }
  return merit;
}

/// The member that deserves to lead `group`, whose rows are places in `rows`.
Row worthiest(const CopyGroup& group, std::span<const Row> rows, const FileEvidence& files) {
  Row best = group.best;
  float highest = 0;
  for (const Copy& copy : group.copies) {
    const float merit = merit_of(rows[copy.row], rows[group.best], copy.verdict, files);
    if (merit > highest + kEqualMerit || (merit > highest - kEqualMerit && copy.row < best)) {
      best = copy.row;
      highest = merit;
    }
  }
  return best;
}

}  // namespace

std::vector<CopyGroup> group_cluster(const CopyColumns& columns, std::span<const Row> rows,
                                     const FileEvidence& files, const ThreadPool& pool) {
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
      const Row challenger = worthiest(group, rows, files);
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
