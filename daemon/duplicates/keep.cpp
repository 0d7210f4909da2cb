#include "daemon/duplicates/keep.hpp"

#include <algorithm>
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
  Contender(PictureRow row, const FilesOf& files, const Snapshot& snapshot) : picture(row) {
    const Encoding encoding = snapshot.get(row, attribute::kEncoding);
    merit = encoding.format == sig::Format::kRaw ? kRawMerit
            : encoding.quality == kLossless      ? kLosslessMerit
                                                 : 0;
    for (const SurveyedFile& file : files.at(row)) {
      modified = std::min(modified, file.stamp.modified);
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

Preference compare_equal_files(const SurveyedFile& a, const SurveyedFile& b) {
  std::optional<Preference> found;
  // The first measure in which they differ decides, for the one that has more of it.
  const auto prefer = [&](const char* why, const auto& measure) {
    if (!found && measure(a) != measure(b)) {
      found = {measure(a) > measure(b), why};
    }
  };
  using File = const SurveyedFile&;
  prefer("it is on this machine", [](File file) { return file.is_here; });
  prefer("it is no link", [](File file) { return !file.is_link; });
  prefer("it has more files that belong to it",
         [](File file) { return file.companions ? file.companions->size() : 0; });
  prefer("it has other names", [](File file) { return !file.other_names.empty(); });
  prefer(
      "its folder holds more that is nowhere else",
      [](File file) -> const auto& { return file.own_above; });
  // A duplicate tends to have the longer name: "IMG_1 (copy).jpg". Else it is the later one.
  prefer("it has the shortest name", [](File file) { return -std::ssize(name_of(file.path)); });
  prefer("it is the oldest", [](File file) { return ~file.stamp.modified; });
  return found.value_or(
      Preference{a.path < b.path, "the files are alike, and it comes first by name"});
}

sig::Row choose_leader(const sig::CopyGroup& group, std::span<const PictureRow> pictures,
                       const FilesOf& files, const GroupSearch& search) {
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

std::string why_first(PictureRow /*leader*/, std::span<const sig::Copy> /*copies*/,
                      const FilesOf& /*files*/, const GroupSearch& /*search*/) {
  return "it shows the most, with the fewest edits";
}

std::vector<PictureRow> take_companions(std::vector<PictureRow>& cluster, const FilesOf& files,
                                        const Snapshot& snapshot) {
  const auto is_raw = [&](PictureRow picture) {
    return snapshot.get(picture, attribute::kEncoding).format == sig::Format::kRaw;
  };
  if (std::ranges::none_of(cluster, is_raw)) {
    return {};
  }

  // A shot goes by its name, in whatever folder, and by its moment if the camera wrote the file.
  const auto shots_of = [&](PictureRow picture) {
    std::vector<std::string> shots;
    for (const SurveyedFile& file : files.at(picture)) {
      shots.push_back(shot_name(name_of(file.path)));
    }
    const sig::FileInfo info = snapshot.info(picture);
    const bool is_cameras = info.has(sig::Flag::kMakerNote) && !info.has(sig::Flag::kNamesEditor) &&
                            !info.has(sig::Flag::kResized);
    if (info.taken != 0 && (is_cameras || is_raw(picture))) {
      shots.push_back("/" + std::to_string(info.taken));
    }
    return shots;
  };
  std::set<std::string> developed;
  for (const PictureRow picture : cluster) {
    if (!is_raw(picture)) {
      std::ranges::move(shots_of(picture), std::inserter(developed, developed.end()));
    }
  }
  const auto taken = std::stable_partition(cluster.begin(), cluster.end(), [&](PictureRow picture) {
    return !is_raw(picture) ||
           std::ranges::none_of(shots_of(picture),
                                [&](const std::string& shot) { return developed.contains(shot); });
  });
  std::vector<PictureRow> companions(taken, cluster.end());
  cluster.erase(taken, cluster.end());
  return companions;
}

}  // namespace akind
