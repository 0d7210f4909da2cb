#include <algorithm>
#include <map>

#include "daemon/duplicates/keep.hpp"
#include "libsig/match/copies/groups/counterparts.hpp"

namespace akind {
namespace {

/// For each offered picture that is not itself kept, the kept one of which it is a copy.
std::map<PictureRow, sig::Copy> counterparts_of(const Collection& offered, const Collection& kept,
                                                const GroupSearch& search) {
  const Snapshot& snapshot = search.snapshot;
  std::map<PictureRow, sig::Copy> counterparts;
  for (const bool raw : {false, true}) {
    std::vector<PictureRow> open;
    std::ranges::copy_if(offered.pictures(), std::back_inserter(open), [&](PictureRow picture) {
      return !kept.contains(picture) && is_raw(snapshot, picture) == raw;
    });
    if (open.empty()) {
      continue;
    }
    std::vector<PictureRow> library;
    std::ranges::copy_if(kept.pictures(), std::back_inserter(library),
                         [&](PictureRow picture) { return !raw || is_raw(snapshot, picture); });

    auto found = sig::find_counterparts(snapshot.copies(), open, library, search.evidence(),
                                        {.progress = search.comparing});
    for (std::size_t at = 0; at < open.size(); ++at) {
      if (std::optional<sig::Copy>& copy = found[at]) {
        counterparts.emplace(open[at], std::move(*copy));
      }
    }
  }
  return counterparts;
}

/// Takes out of `offered` what are just other names for files of `kept`.
void remove_other_names(const Snapshot& snapshot, FileRows& offered, const FileRows& kept) {
  std::multimap<std::uint64_t, Stamp> by_inode;
  for (const FileRow row : kept) {
    const Stamp stamp = snapshot.file(row).stamp;
    by_inode.emplace(stamp.inode, stamp);
  }
  by_inode.erase(0);

  const auto is_kept = [&](FileRow row) {
    const Stamp stamp = snapshot.file(row).stamp;
    const auto [first, last] = by_inode.equal_range(stamp.inode);
    return std::any_of(first, last,
                       [&](const auto& held) { return is_same_file(stamp, held.second); });
  };
  offered.erase(std::remove_if(offered.begin(), offered.end(), is_kept), offered.end());
}

}  // namespace

std::vector<akin::Group> duplicates_against(const Collection& offered, const Collection& kept,
                                            const GroupSearch& search) {
  const Snapshot& snapshot = search.snapshot;
  const auto counterparts =
      search.identical ? std::map<PictureRow, sig::Copy>() : counterparts_of(offered, kept, search);

  std::map<PictureRow, akin::Group> by_kept;
  for (const PictureRow picture : offered.pictures()) {
    const auto copy = counterparts.find(picture);
    const bool is_copy = copy != counterparts.end();
    if (!is_copy && !kept.contains(picture)) {
      continue;
    }
    FileRows rows = offered.files_of(picture);
    remove_other_names(snapshot, rows, kept.files_of(picture));
    if (rows.empty()) {
      continue;
    }

    const PictureRow first = is_copy ? copy->second.row : picture;
    akin::Group& group = by_kept[first];
    if (group.files.empty()) {
      const auto files = distinct_files(snapshot, kept.files_of(first), is_better_kept);
      search.add_files(group, first, std::span(files).first(1), nullptr);
    }
    search.add_files(group, picture, distinct_files(snapshot, rows, is_better_kept),
                     is_copy ? &copy->second.verdict : nullptr);
  }

  std::vector<akin::Group> groups;
  groups.reserve(by_kept.size());
  for (auto& [picture, group] : by_kept) {
    groups.push_back(std::move(group));
  }
  return groups;
}

}  // namespace akind
