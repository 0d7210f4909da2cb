#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "daemon/duplicates/group_search.hpp"
#include "libsig/match/copies/groups/groups.hpp"

/// Which file is kept. Every such choice is made here.
namespace akind {

/// The files of each picture of a cluster, the one to keep first.
using FilesOf = std::map<PictureRow, std::vector<SurveyedFile>>;

/// Which of two files with equal bytes is kept.
Preference compare_equal_files(const SurveyedFile& a, const SurveyedFile& b);

/// The member of `group` whose picture is best kept. Its rows are places in `pictures`, of which
/// the earlier wins a tie.
sig::Row choose_leader(const sig::CopyGroup& group, std::span<const PictureRow> pictures,
                       const FilesOf& files, const GroupSearch& search);

/// Why `leader` comes before its `copies`, whose rows are pictures, in plain words.
std::string why_first(PictureRow leader, std::span<const sig::Copy> copies, const FilesOf& files,
                      const GroupSearch& search);

/// Takes out the RAW files that a camera wrote together with another picture of `cluster`. Their
/// owner wants both.
std::vector<PictureRow> take_companions(std::vector<PictureRow>& cluster, const FilesOf& files,
                                        const Snapshot& snapshot);

}  // namespace akind
