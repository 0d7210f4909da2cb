#include "daemon/duplicates/survey.hpp"

#include <algorithm>

#include "daemon/duplicates/keep.hpp"

namespace akind {
namespace {

/// From the top down to `id` itself.
std::vector<FolderId> way_to(const Folders& folders, FolderId id) {
  std::vector<FolderId> way{id};
  while (!is_top(way.back())) {
    way.push_back(folders[way.back()].parent);
  }
  std::ranges::reverse(way);
  return way;
}

}  // namespace

Survey::Survey(const Snapshot& snapshot, const Collection& collection)
    : snapshot_(snapshot),
      collection_(collection),
      own_below_(snapshot.folders()->size()),
      own_within_(snapshot.folders()->size()) {
  if (collection.files().count() > collection.pictures().size()) {
    count_own();
  }
}

/// A folder's own are the pictures whose every file lies below it, and the companions of the rest.
void Survey::count_own() {
  const Folders& folders = *snapshot_.folders();
  std::vector<std::uint32_t> own_at(folders.size());
  for (const PictureRow picture : collection_.pictures()) {
    const FileRows rows = collection_.files_of(picture);
    const FolderId first = snapshot_.file(rows.front()).folder;
    if (rows.size() == 1) {
      ++own_within_[first];
      continue;
    }

    std::vector<FolderId> shared = way_to(folders, first);
    for (const FileRow row : rows) {
      const FolderId folder = snapshot_.file(row).folder;
      const std::vector<FolderId> way = way_to(folders, folder);
      shared.erase(std::ranges::mismatch(shared, way).in1, shared.end());
      if (way.front() == kTopFolder) {
        own_within_[folder] += companions_.companions_of(snapshot_.path(row))
                                   .value_or(std::vector<Companion>())
                                   .size();
      }
    }
    if (!shared.empty()) {
      ++own_at[shared.back()];
    }
  }

  for (FolderId id = 0; id < folders.size(); ++id) {
    for (const FolderId above :
         own_at[id] + own_within_[id] > 0 ? way_to(folders, id) : std::vector<FolderId>()) {
      own_below_[above] += own_at[id] + own_within_[id];
    }
  }
}

std::vector<SurveyedFile> Survey::files_of(PictureRow picture) const {
  const Folders& folders = *snapshot_.folders();
  const auto is_here = [&](FileRow row) {
    return top_of(folders, snapshot_.file(row).folder) == kTopFolder;
  };

  std::vector<NamedFile> names;
  for (const FileRow row : collection_.files_of(picture)) {
    NamedFile name = NamedFile::at(snapshot_, row);
    const auto now = is_here(row) ? FileIdentity::at(name.path) : name.identity;
    if (now && now->stamp.size == name.stamp.size && now->stamp.modified == name.stamp.modified) {
      name.identity = *now;
      names.push_back(std::move(name));
    }
  }

  std::vector<SurveyedFile> files;
  for (NamedFile& name : distinct_files(std::move(names))) {
    SurveyedFile& file = files.emplace_back(SurveyedFile{std::move(name), false, {}, {}});
    file.is_here = is_here(file.row);
    file.companions = file.is_here ? companions_.companions_of(file.path) : std::nullopt;
    const FolderId folder = snapshot_.file(file.row).folder;
    for (const FolderId above : way_to(folders, folder)) {
      file.own_above.push_back(own_below_[above]);
    }
    file.own_above.push_back(own_within_[folder]);
    // Folders that hold nothing of their own are level, however deep they lie.
    std::erase(file.own_above, 0);
  }
  std::ranges::sort(files, [](const auto& a, const auto& b) {
    return compare_equal_files(a, b).is_first_better;
  });
  return files;
}

}  // namespace akind
