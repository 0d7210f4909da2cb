#include "daemon/duplicates/survey.hpp"

#include <algorithm>

#include "daemon/duplicates/keep.hpp"
#include "daemon/workers/job_queue.hpp"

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

Survey::Survey(const Snapshot& snapshot, const Collection& collection, Pool& pool)
    : snapshot_(snapshot),
      collection_(collection),
      pool_(pool),
      all_files_(snapshot, snapshot.searchable(), collection.pictures()),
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
        own_within_[folder] += companions_.files_beside(snapshot_.path(row))
                                   .value_or(std::vector<std::string>())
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

/// Gives `file` its present identity, and says whether it still holds `picture`.
bool Survey::look_again(NamedFile& file, PictureRow picture) const {
  const auto now = FileIdentity::at(file.path);
  if (!now) {
    return false;
  }
  file.identity = *now;
  if (is_unchanged(file.stamp, now->stamp, now->has_stable_inode)) {
    return true;
  }
  // A new link changes a stamp unheard, but so does a write through one.
  const FileDescriptor opened = open_unchanged(file.path, file.stamp);
  return opened &&
         run_job(pool_, Priority::kIdle, job::Digest{}, opened) == snapshot_.content(picture);
}

std::vector<SurveyedFile> Survey::files_of(PictureRow picture) const {
  const Folders& folders = *snapshot_.folders();
  const auto is_here = [&](FileRow row) {
    return top_of(folders, snapshot_.file(row).folder) == kTopFolder;
  };

  std::vector<NamedFile> names;
  for (const FileRow row : all_files_[picture]) {
    const bool is_outside = !collection_.files().contains(row);
    if (is_outside && !snapshot_.file(row).is_link) {
      continue;
    }
    NamedFile name = NamedFile::at(snapshot_, row);
    name.is_outside = is_outside;
    if (!is_here(row) || look_again(name, picture)) {
      names.push_back(std::move(name));
    }
  }

  std::vector<SurveyedFile> files;
  for (NamedFile& name : distinct_files(std::move(names))) {
    if (name.is_outside) {
      continue;
    }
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
