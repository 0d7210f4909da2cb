#pragma once

#include <span>
#include <vector>

#include "daemon/duplicates/group_search.hpp"
#include "libsig/match/copies/groups/groups.hpp"

/// Which file is kept. Every such choice is made here.
namespace akind {

/// Orders files with equal bytes, the one to keep first.
bool is_better_kept(const NamedFile& a, const NamedFile& b);

/// The member of `group` whose picture is best kept. Its rows are places in `pictures`, of which
/// the earlier wins a tie.
sig::Row choose_leader(const sig::CopyGroup& group, std::span<const PictureRow> pictures,
                       const Collection& files, const GroupSearch& search);

/// Whether a picture holds more than any other kind of file can, so that only its like replaces it.
bool is_raw(const Snapshot& snapshot, PictureRow picture);

/// Takes out the RAW files that lie beside another picture of `cluster` under the same name. A
/// camera wrote both, and their owner wants both.
std::vector<PictureRow> take_companions(std::vector<PictureRow>& cluster, const Collection& files,
                                        const Snapshot& snapshot);

}  // namespace akind
