#include "daemon/duplicates/keep.hpp"

#include <algorithm>
#include <set>

#include "daemon/duplicates/precedence.hpp"
#include "daemon/paths.hpp"

namespace akind {
namespace {

// Groups are judged side by side, so only a large one is worth threads of its own.
constexpr std::size_t kCopiesAThread = 8;

Contender contender(PictureRow picture, const FilesOf& files, const Snapshot& snapshot) {
  Contender result{snapshot.info(picture), 0, INT64_MAX, SIZE_MAX};
  for (const SurveyedFile& file : files.at(picture)) {
    const std::string_view name = name_of(file.path);
    result.companions = std::max(result.companions, file.companions ? file.companions->size() : 0);
    result.is_wanted |= !file.stays.empty();
    result.bytes = file.stamp.size;
    result.modified = std::min(result.modified, file.stamp.modified);
    result.name_length = std::min({result.name_length, name.size(), name.rfind('.')});
  }
  return result;
}

Precedence precedence_of(PictureRow leader, PictureRow other, const sig::CopyVerdict& verdict,
                         const FilesOf& files, const GroupSearch& search) {
  return precedence_in({contender(leader, files, search.snapshot),
                        contender(other, files, search.snapshot), verdict.advantages,
                        search.checks.kinship(leader, other, verdict)});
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
  prefer("it is in no trash", [](File file) { return !file.is_in_bin; });
  prefer("it is in a folder to keep",
         [](File file) { return file.stays == akin::kStaysProtected; });
  prefer("you chose to keep it", [](File file) { return file.stays == akin::kStaysKept; });
  prefer("it is no link", [](File file) { return !file.is_link; });
  prefer("it has more files that belong to it",
         [](File file) { return file.companions ? file.companions->size() : 0; });
  prefer("it has other names", [](File file) { return !file.other_names.empty(); });
  if (!found) {
    found = compare_folders(a.standings, b.standings);
  }
  prefer("it has a name that a person chose", [](File file) { return !file.has_automatic_name; });
  // A duplicate tends to have the longer name: "IMG_1 (copy).jpg". Else it is the later one.
  prefer("it has the shortest name", [](File file) { return -std::ssize(name_of(file.path)); });
  prefer("it is the oldest", [](File file) { return ~file.stamp.modified; });
  return found.value_or(
      Preference{a.path < b.path, "the files are alike, and it comes first by name"});
}

sig::Row choose_leader(const sig::CopyGroup& group, std::span<const PictureRow> pictures,
                       const FilesOf& files, const GroupSearch& search) {
  std::vector<Precedence> precedences(group.copies.size());
  sig::ThreadPool::for_rows(precedences.size(), kCopiesAThread)
      .for_each(precedences.size(), [&](std::size_t at) {
        search.grouping(0, 0);
        const sig::Copy& copy = group.copies[at];
        precedences[at] =
            precedence_of(pictures[group.best], pictures[copy.row], copy.verdict, files, search);
      });

  const auto weightiest =
      std::ranges::min_element(precedences, [](const Precedence& a, const Precedence& b) {
        return a.is_second_better && (!b.is_second_better || a.outweighs(b));
      });
  const bool is_beaten = weightiest != precedences.end() && weightiest->is_second_better;
  return is_beaten ? group.copies[weightiest - precedences.begin()].row : group.best;
}

std::string why_first(PictureRow leader, std::span<const sig::Copy> copies, const FilesOf& files,
                      const GroupSearch& search) {
  std::optional<Precedence> weightiest;
  for (const sig::Copy& copy : copies) {
    Precedence precedence = precedence_of(leader, copy.row, copy.verdict, files, search);
    if (!precedence.is_second_better && (!weightiest || precedence.outweighs(*weightiest))) {
      weightiest = std::move(precedence);
    }
  }
  // Reasons may go round in a circle.
  return weightiest ? weightiest->why : "none of these is better than all the others";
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
