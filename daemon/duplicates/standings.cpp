#include "daemon/duplicates/standings.hpp"

#include <algorithm>
#include <map>

#include "daemon/duplicates/file_names.hpp"

namespace akind {
namespace {

constexpr std::int64_t kSecond = 1'000'000'000;

double mean(std::int64_t sum, const Standing& standing) {
  return static_cast<double>(sum) / static_cast<double>(std::max<std::int64_t>(standing.files, 1));
}

struct Measure {
  double (*of)(const Standing&);
  const char* why;
};

/// The first in which two folders differ decides, for the one that has more of it.
constexpr std::array kMeasures = std::to_array<Measure>({
    {[](const Standing& it) -> double { return it.own; },
     "its folder holds more that is nowhere else"},
    {[](const Standing& it) -> double { return it.shared; }, "its folder holds more pictures"},
    {[](const Standing& it) { return -mean(it.automatic_names, it); },
     "its folder has more names that a person chose"},
    {[](const Standing& it) { return -mean(it.name_length, it); }, "its folder has shorter names"},
    {[](const Standing& it) { return -mean(it.modified, it); }, "its folder has the older files"},
    // A backup can be given the dates of its source, but not its birth times.
    {[](const Standing& it) { return -mean(it.born, it); }, "its folder was filled first"},
});

}  // namespace

Standings::Standings(const Snapshot& snapshot, const Collection& collection,
                     CompanionFinder& companions)
    : snapshot_(snapshot), standings_(2 * snapshot.folders()->size()) {
  const Folders& folders = *snapshot.folders();
  for (FolderId id = 0; id < folders.size(); ++id) {
    standings_[2 * std::size_t{id}].name = folders[id].name;
  }
  if (collection.files().count() == collection.pictures().size()) {
    return;
  }

  std::vector<std::uint32_t> singles(folders.size());
  for (const PictureRow picture : collection.pictures()) {
    if (const FileRows rows = collection.files_of(picture); rows.size() == 1) {
      ++singles[snapshot.file(rows.front()).folder];
    } else {
      count(rows, companions);
    }
  }
  for (FolderId id = 0; id < folders.size(); ++id) {
    for (const std::size_t place : singles[id] > 0 ? way_to(id) : std::vector<std::size_t>()) {
      standings_[place].own += singles[id];
    }
  }
}

/// Takes in the files of one picture.
void Standings::count(const FileRows& rows, CompanionFinder& companions) {
  std::map<std::size_t, std::size_t> files_at;
  for (const FileRow row : rows) {
    const FileEntry file = snapshot_.file(row);
    const auto beside = top_of(*snapshot_.folders(), file.folder) == kTopFolder
                            ? companions.files_beside(snapshot_.path(row))
                            : std::nullopt;
    const bool is_automatic = is_automatic_name(file.name);
    for (const std::size_t place : way_to(file.folder)) {
      Standing& standing = standings_[place];
      standing.own += beside ? beside->size() : 0;
      standing.files += 1;
      standing.automatic_names += is_automatic ? 1 : 0;
      standing.name_length += std::ssize(file.name);
      standing.modified += file.stamp.modified / kSecond;
      standing.born += file.stamp.born / kSecond;
      ++files_at[place];
    }
  }
  for (const auto& [place, files] : files_at) {
    ++(files == rows.size() ? standings_[place].own : standings_[place].shared);
  }
}

std::vector<std::size_t> Standings::way_to(FolderId folder) const {
  std::vector<std::size_t> way{2 * std::size_t{folder} + 1};
  for (; !is_top(folder); folder = (*snapshot_.folders())[folder].parent) {
    way.push_back(2 * std::size_t{folder});
  }
  std::ranges::reverse(way);
  return way;
}

std::vector<Standing> Standings::above(FolderId folder) const {
  std::vector<Standing> found;
  for (const std::size_t place : way_to(folder)) {
    found.push_back(standings_[place]);
  }
  return found;
}

std::optional<Preference> compare_folders(std::span<const Standing> a,
                                          std::span<const Standing> b) {
  const auto [first, second] = std::ranges::mismatch(a, b, {}, &Standing::name, &Standing::name);
  if (first == a.end() || second == b.end()) {
    return std::nullopt;
  }
  for (const Measure& measure : kMeasures) {
    if (measure.of(*first) != measure.of(*second)) {
      return Preference{measure.of(*first) > measure.of(*second), measure.why};
    }
  }
  return Preference{first->name < second->name,
                    "the folders are alike, and it comes first by name"};
}

}  // namespace akind
