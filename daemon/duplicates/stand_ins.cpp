#include "daemon/duplicates/stand_ins.hpp"

#include <algorithm>
#include <numeric>

#include "client/protocol/special_folders.hpp"
#include "daemon/duplicates/redundancy.hpp"

namespace akind {
namespace {

/// So many identical files of one drive are tried. Thousands, each with a sidecar of its own, would
/// otherwise take quadratic time.
constexpr std::ptrdiff_t kMostTried = 16;

/// To spare a part of what is tidied empties no backup.
bool is_backup_of(const SurveyedFile& kept, const SurveyedFile& file) {
  return kept.identity.device != file.identity.device && !kept.is_on_whole_side;
}

/// A program drops the files of its bundle as it sees fit. The user may choose to rely on it.
bool may_be_dropped(const SurveyedFile& kept) {
  return !kept.is_on_chosen_side && !akin::bundle_of(kept.path).empty();
}

/// An export's sidecars put its files first, and must not leave holes in the library for that.
bool has_better_folder(const SurveyedFile& file, const SurveyedFile& kept_twin) {
  const auto count_companions = [](const SurveyedFile& one) {
    return one.companions ? one.companions->size() : 0;
  };
  const std::optional<Preference> folders = compare_folders(file.standings, kept_twin.standings);
  return folders && folders->is_first_better && kept_twin.stays.empty() &&
         count_companions(kept_twin) > count_companions(file);
}

/// The files of a group that stay, so far.
class StayingFiles {
 public:
  StayingFiles(const akin::Group& group, std::span<const SurveyedFile> files,
               const Sources& sources)
      : group_(group), files_(files), sources_(sources) {
    add(0);
  }

  void add(std::size_t place) {
    std::vector<std::size_t>& twins = by_content_[group_.files[place].content];
    const auto device_of = [&](std::size_t twin) { return files_[twin].identity.device; };
    if (std::ranges::count(twins, device_of(place), device_of) < kMostTried) {
      twins.push_back(place);
    }
  }

  std::optional<std::size_t> stand_in_for(std::size_t place) {
    const akin::Match& match = group_.files[place];
    std::optional<std::size_t> better;
    if (match.redundant == true) {
      better = find(place, group_.files.front().content);
    } else if (const auto source = sources_.find(match.content); source != sources_.end()) {
      better = find(place, source->second);
    }
    return better ? better : find(place, match.content);
  }

 private:
  std::optional<std::size_t> find(std::size_t place, const std::string& content) {
    const SurveyedFile& file = files_[place];
    for (const std::size_t other : by_content_[content]) {
      const SurveyedFile& kept = files_[other];
      const bool is_twin = content == group_.files[place].content;
      if (!is_backup_of(kept, file) && !may_be_dropped(kept) &&
          !(is_twin && has_better_folder(file, kept)) &&
          surplus_of_file(kept, file, is_twin).empty()) {
        return other;
      }
    }
    return std::nullopt;
  }

  const akin::Group& group_;
  std::span<const SurveyedFile> files_;
  const Sources& sources_;
  std::map<std::string, std::vector<std::size_t>> by_content_;
};

}  // namespace

void choose_stand_ins(akin::Group& group, std::span<const SurveyedFile> files,
                      const Sources& sources) {
  // Which files of a source stay must be known before its copies are judged.
  std::vector<std::size_t> places(files.size() - 1);
  std::iota(places.begin(), places.end(), 1);
  std::stable_partition(places.begin(), places.end(), [&](std::size_t place) {
    return !sources.contains(group.files[place].content);
  });

  StayingFiles staying(group, files, sources);
  for (const std::size_t place : places) {
    akin::Match& match = group.files[place];
    const std::optional<std::size_t> stand_in = staying.stand_in_for(place);
    if (!stand_in) {
      if (match.redundant == true && may_be_dropped(files.front())) {
        match.redundant = false;
        match.has = {akin::kSaferPlace};
        group.reclaimable -= files[place].identity.links < 2 ? match.size : 0;
      } else if (match.redundant == true) {
        match.stays =
            is_backup_of(files.front(), files[place]) ? akin::kStaysBackup : akin::kStaysWhole;
      }
      staying.add(place);
      continue;
    }

    if (*stand_in > 0) {
      match.instead = group.files[*stand_in].path;
    }
    if (files[place].identity.links > 1) {
      match.stays = akin::kStaysLinked;
    } else if (match.redundant == false) {
      group.reclaimable += match.size;
    }
    match.redundant = true;
    match.has.clear();
  }
}

}  // namespace akind
