#pragma once

#include <filesystem>
#include <vector>

#include "daemon/duplicates/check_cache.hpp"
#include "daemon/duplicates/collection.hpp"
#include "daemon/query/files.hpp"
#include "libsig/match/copies/groups/file_evidence.hpp"
#include "libsig/match/thread_pool.hpp"

namespace akind {

/// What both kinds of search for duplicates work with. They give groups in no particular order.
struct GroupSearch {
  using Progress = std::function<void(std::size_t, std::size_t)>;

  /// Adds `files`, which hold `picture`, to a group. `verdict` is theirs against the group's first
  /// file, or null if they are identical to it or the group is empty.
  void add_files(akin::Group& group, PictureRow picture, std::span<const NamedFile> files,
                 const sig::CopyVerdict* verdict) const;
  sig::FileEvidence evidence() const;

  const Snapshot& snapshot;
  /// Whether to keep to equal bytes.
  bool identical = false;
  CheckCache& checks;
  /// Where what has been compared is remembered.
  std::filesystem::path folder;
  /// These are told how far the comparing is, and the dividing into groups that follows.
  Progress comparing;
  Progress grouping;
};

/// The groups that `files` form among themselves. It remembers what it learns, also when it is
/// interrupted, so that the next call compares only what is new.
std::vector<akin::Group> duplicates_among(const Collection& files, const GroupSearch& search);

/// For each picture of `kept` that some of `offered` duplicate, a group that starts with it.
std::vector<akin::Group> duplicates_against(const Collection& offered, const Collection& kept,
                                            const GroupSearch& search);

}  // namespace akind
