#include <algorithm>
#include <functional>
#include <map>

#include "daemon/duplicates/group_builder.hpp"
#include "libsig/match/copies/groups/counterparts.hpp"

namespace akind {
namespace {

/// An offered file, and the kept one that stands for it.
struct Held {
  SurveyedFile offered;
  SurveyedFile kept;
  PictureRow kept_picture = 0;
  /// Of the offered picture against the kept one; nothing if they are the same.
  std::optional<sig::Copy> copy;
  Words surplus;
  bool is_redundant = false;
};

/// For each offered picture, the kept ones of which it is a copy, the closest first.
std::vector<std::vector<sig::Copy>> counterparts_of(const Collection& offered,
                                                    const Collection& kept,
                                                    const GroupSearch& search) {
  const auto can_be_compared = [&](PictureRow picture) {
    return !search.identical && !search.is_pending(picture);
  };
  std::vector<PictureRow> open;
  std::ranges::copy_if(offered.pictures(), std::back_inserter(open), [&](PictureRow picture) {
    return !kept.contains(picture) && can_be_compared(picture);
  });
  std::vector<PictureRow> library;
  std::ranges::copy_if(kept.pictures(), std::back_inserter(library), can_be_compared);

  std::vector<std::vector<sig::Copy>> all(offered.pictures().size());
  if (!open.empty()) {
    auto found = sig::find_counterparts(search.snapshot.copies(), open, library, search.evidence(),
                                        {.progress = search.comparing});
    for (std::size_t at = 0, next = 0; next < open.size(); ++at) {
      if (offered.pictures()[at] == open[next]) {
        all[at] = std::move(found[next++]);
      }
    }
  }
  return all;
}

/// The kept files of a picture. One that may be an offered file under another name would go with
/// that, so it counts as not here, and comes last.
std::vector<SurveyedFile> kept_files_of(PictureRow picture, const Survey& offered,
                                        const Survey& kept) {
  std::vector<SurveyedFile> files = kept.files_of(picture);
  const std::vector<SurveyedFile> others = offered.collection().contains(picture)
                                               ? offered.files_of(picture)
                                               : std::vector<SurveyedFile>();
  for (SurveyedFile& file : files) {
    file.is_here &= std::ranges::all_of(others, [&](const SurveyedFile& other) {
      return !other.is_here || sameness_of(file.identity, other.identity) == Sameness::kDifferent;
    });
  }
  std::stable_partition(files.begin(), files.end(), std::mem_fn(&SurveyedFile::is_here));
  return files;
}

/// For each file of `picture`, the first kept file that makes it redundant, or else the closest.
std::vector<Held> find_held(PictureRow picture, std::span<const sig::Copy> counterparts,
                            const Survey& offered, const Survey& kept, const GroupSearch& search) {
  const std::vector<SurveyedFile> files = offered.files_of(picture);
  std::vector<std::optional<Held>> best(files.size());
  const auto is_settled = [](const std::optional<Held>& held) {
    return held && held->is_redundant;
  };
  const auto consider = [&](PictureRow kept_picture, const std::optional<sig::Copy>& copy) {
    const Words surplus = copy ? surplus_of_picture(kept_picture, *copy, search) : Words();
    const std::vector<SurveyedFile> kept_files = kept_files_of(kept_picture, offered, kept);
    for (std::size_t at = 0; at < files.size(); ++at) {
      for (auto other = kept_files.begin(); other != kept_files.end() && !is_settled(best[at]);
           ++other) {
        const bool is_redundant =
            surplus.empty() && surplus_of_file(*other, files[at], !copy).empty();
        if (is_redundant || !best[at]) {
          best[at] = {files[at], *other, kept_picture, copy, surplus, is_redundant};
        }
      }
    }
  };

  if (kept.collection().contains(picture)) {
    consider(picture, std::nullopt);
  }
  for (const sig::Copy& counterpart : counterparts) {
    if (!std::ranges::all_of(best, is_settled)) {
      consider(counterpart.row, sig::Copy{picture, counterpart.verdict});
    }
  }

  std::vector<Held> found;
  for (std::optional<Held>& held : best) {
    if (held) {
      found.push_back(std::move(*held));
    }
  }
  return found;
}

}  // namespace

std::vector<akin::Group> duplicates_against(const Collection& offered, const Collection& kept,
                                            bool any, const GroupSearch& search) {
  const auto counterparts = counterparts_of(offered, kept, search);
  const Survey offered_files(search.snapshot, offered, search.pool, search.protection);
  const Survey kept_files(search.snapshot, kept, search.pool, search.protection);

  std::vector<std::vector<Held>> held(counterparts.size());
  std::atomic<std::size_t> done = 0;
  sig::ThreadPool().for_each(held.size(), [&](std::size_t at) {
    search.grouping(done++, held.size());
    if (const PictureRow picture = offered.pictures()[at];
        kept.contains(picture) || !counterparts[at].empty()) {
      held[at] = find_held(picture, counterparts[at], offered_files, kept_files, search);
    }
  });

  std::map<FileRow, GroupBuilder> by_kept;
  for (const std::vector<Held>& some : held) {
    for (const Held& one : some) {
      if (!any && !one.is_redundant) {
        continue;
      }
      GroupBuilder& group =
          by_kept
              .try_emplace(one.kept.row, search.snapshot, one.kept_picture, one.kept,
                           "it is in the folder that was compared against")
              .first->second;
      if (one.copy) {
        group.add_copy(one.offered, *one.copy, one.surplus);
      } else {
        group.add_twin(one.offered);
      }
    }
  }

  std::vector<akin::Group> groups;
  groups.reserve(by_kept.size());
  for (auto& [file, group] : by_kept) {
    groups.push_back(group.take());
  }
  return groups;
}

}  // namespace akind
