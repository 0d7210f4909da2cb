#include "daemon/duplicates/survey.hpp"

#include <algorithm>

#include "client/protocol/special_folders.hpp"
#include "daemon/duplicates/file_names.hpp"
#include "daemon/duplicates/keep.hpp"
#include "daemon/workers/job_queue.hpp"

namespace akind {

std::vector<std::string> SurveyedFile::companion_paths() const {
  std::vector<std::string> paths;
  for (const Companion& companion : companions.value_or(std::vector<Companion>())) {
    if (!companion.path.empty()) {
      paths.push_back(companion.path);
    }
  }
  return paths;
}

Survey::Survey(const Snapshot& snapshot, const Collection& collection, Pool& pool,
               const Protection& protection)
    : snapshot_(snapshot),
      collection_(collection),
      pool_(pool),
      all_files_(snapshot, snapshot.searchable(), collection.pictures()),
      protection_(protection),
      standings_(snapshot, collection, companions_) {}

/// Gives `file` its present identity, and says whether it still holds `picture`.
bool Survey::still_holds(NamedFile& file, PictureRow picture) const {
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
    if (!is_here(row) || still_holds(name, picture)) {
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
    file.standings = standings_.above(snapshot_.file(file.row).folder);
    file.stays = protection_.why_stays(file.path, file.other_names, file.companion_paths());
    file.is_on_chosen_side = protection_.is_on_chosen_side(file.path);
    file.is_on_whole_side = protection_.is_on_whole_side(file.path);
    file.is_in_bin = !akin::bin_of(file.path).empty();
    file.has_automatic_name = is_automatic_name(name_of(file.path));
  }
  std::ranges::sort(files, [](const auto& a, const auto& b) {
    return compare_equal_files(a, b).is_first_better;
  });
  return files;
}

}  // namespace akind
