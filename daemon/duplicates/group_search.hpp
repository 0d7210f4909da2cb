#pragma once

#include <filesystem>
#include <vector>

#include "daemon/duplicates/check_cache.hpp"
#include "daemon/duplicates/survey.hpp"
#include "libsig/match/copies/groups/file_evidence.hpp"
#include "libsig/match/thread_pool.hpp"

namespace akind {

/// What both kinds of search for duplicates work with. They give groups in no particular order.
struct GroupSearch {
  using Progress = std::function<void(std::size_t, std::size_t)>;

  /// Whether a picture has a file here, of which it is not known yet what it is. No advice is given
  /// on such a one, but about identical files.
  bool is_pending(PictureRow picture) const { return pending.contains(picture); }
  sig::FileEvidence evidence() const;

  const Snapshot& snapshot;
  /// Whether to keep to equal bytes.
  bool identical = false;
  sig::RowSet pending;
  Pool& pool;
  CheckCache& checks;
  /// Where what has been compared is remembered.
  std::filesystem::path folder;
  /// These are told how far the comparing of signatures is, then the checking of files, and then
  /// the dividing into groups.
  Progress comparing;
  Progress checking;
  Progress grouping;
  const Protection& protection;
};

/// The groups that `files` form among themselves. It remembers what it learns, also when it is
/// interrupted, so that the next call compares only what is new.
std::vector<akin::Group> duplicates_among(const Collection& files, const GroupSearch& search);

/// For each file of `kept` that makes some of `offered` redundant, a group that starts with it.
/// With `any`, it is enough that they are copies of it, or names.
std::vector<akin::Group> duplicates_against(const Collection& offered, const Collection& kept,
                                            bool any, const GroupSearch& search);

}  // namespace akind
