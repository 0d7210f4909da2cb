#include "daemon/duplicates/keep.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>
#include <set>

#include "daemon/paths.hpp"

namespace akind {
namespace {

// Merits closer than this are equal.
constexpr float kEqualMerit = 0.015F;
// More merit than any edit costs: a RAW file holds more than its preview shows.
constexpr float kRawMerit = 10;
// A JPEG of a screenshot is the larger file, and its ringing passes for sharpness.
constexpr float kLosslessMerit = 0.15F;
constexpr std::uint8_t kLossless = 100;
// What being the older is worth, where nothing shows which of two was edited: more than the noise
// in their sharpness, and less than any real loss.
constexpr float kAgeMerit = 0.12F;
// A file that is older by this many nanoseconds was not just copied first from a card.
constexpr std::int64_t kClearlyOlder = 60'000'000'000;
// The zooms at which a spectrum can tell an enlarged copy.
constexpr float kLeastEnlargement = 1.1F;
constexpr float kMostEnlargement = 4.5F;

/// A picture as a candidate for keeping.
struct Contender {
  Contender(PictureRow row, const Collection& files, const Snapshot& snapshot) : picture(row) {
    const Encoding encoding = snapshot.get(row, attribute::kEncoding);
    merit = encoding.format == sig::Format::kRaw ? kRawMerit
            : encoding.quality == kLossless      ? kLosslessMerit
                                                 : 0;
    for (const FileRow file : files.files_of(row)) {
      modified = std::min(modified, snapshot.file(file).stamp.modified);
    }
  }

  PictureRow picture;
  /// For what the pixels do not show.
  float merit = 0;
  /// Of its oldest file.
  std::int64_t modified = INT64_MAX;
};

bool is_enlarged(const Contender& large, const Contender& small, float zoom, CheckCache& checks) {
  if (zoom < kLeastEnlargement || zoom > kMostEnlargement ||
      large.modified / 2 < small.modified / 2 - kClearlyOlder / 2) {
    return false;
  }
  const std::optional<sig::Spectrum> of_large = checks.spectrum(large.picture);
  if (!of_large || !sig::lacks_detail(*of_large, zoom)) {
    return false;
  }
  const std::optional<sig::Spectrum> of_small = checks.spectrum(small.picture);
  return of_small && sig::is_crisper(*of_small, *of_large, zoom);
}

/// How much better it is to keep `other` than `leader`.
float merit_of(const Contender& other, const Contender& leader, const sig::CopyVerdict& verdict,
               CheckCache& checks) {
  float merit = verdict.merit + other.merit - leader.merit;
  if (verdict.is_reversible && other.modified != leader.modified) {
    merit += other.modified < leader.modified ? kAgeMerit : -kAgeMerit;
  }

  // Pixels that were made up count against a picture. No file is read unless that could matter.
  const float if_enlarged = merit - 2 * verdict.enlargement;
  const auto [large, small] =
      verdict.enlargement > 0 ? std::pair(other, leader) : std::pair(leader, other);
  if (std::max(merit, if_enlarged) > 0 &&
      is_enlarged(large, small, std::exp(std::abs(verdict.enlargement)), checks)) {
    return if_enlarged;
  }
  return merit;
}

}  // namespace

bool is_better_kept(const NamedFile& a, const NamedFile& b) {
  // A duplicate tends to have the longer name: "IMG_1 (copy).jpg". Else it is the later one.
  const auto rank = [](const NamedFile& file) {
    return std::tuple(!file.has_other_names, name_of(file.path).size(), file.stamp.modified,
                      std::string_view(file.path));
  };
  return rank(a) < rank(b);
}

sig::Row choose_leader(const sig::CopyGroup& group, std::span<const PictureRow> pictures,
                       const Collection& files, const GroupSearch& search) {
  const Contender leader(pictures[group.best], files, search.snapshot);
  sig::Row best = group.best;
  float highest = 0;
  for (const sig::Copy& copy : group.copies) {
    const Contender other(pictures[copy.row], files, search.snapshot);
    const float merit = merit_of(other, leader, copy.verdict, search.checks);
    if (merit > highest + kEqualMerit || (merit > highest - kEqualMerit && copy.row < best)) {
      best = copy.row;
      highest = merit;
    }
  }
  return best;
}

bool is_raw(const Snapshot& snapshot, PictureRow picture) {
  return snapshot.get(picture, attribute::kEncoding).format == sig::Format::kRaw;
}

std::vector<PictureRow> take_companions(std::vector<PictureRow>& cluster, const Collection& files,
                                        const Snapshot& snapshot) {
  const auto shot_of = [&](FileRow row) {
    const FileEntry file = snapshot.file(row);
    return std::pair(file.folder,
                     boost::to_lower_copy(std::string(file.name.substr(0, file.name.rfind('.')))));
  };
  const auto raw = [&](PictureRow picture) { return is_raw(snapshot, picture); };
  if (std::ranges::none_of(cluster, raw)) {
    return {};
  }

  std::set<std::pair<FolderId, std::string>> developed;
  for (const PictureRow picture : cluster) {
    if (!raw(picture)) {
      std::ranges::transform(files.files_of(picture), std::inserter(developed, developed.end()),
                             shot_of);
    }
  }
  const auto taken = std::stable_partition(cluster.begin(), cluster.end(), [&](PictureRow picture) {
    return !raw(picture) || std::ranges::none_of(files.files_of(picture), [&](FileRow row) {
      return developed.contains(shot_of(row));
    });
  });
  std::vector<PictureRow> companions(taken, cluster.end());
  cluster.erase(taken, cluster.end());
  return companions;
}

}  // namespace akind
