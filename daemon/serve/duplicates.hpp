#pragma once

#include <filesystem>
#include <vector>

#include "akin/protocol.hpp"
#include "daemon/index/snapshot.hpp"
#include "libsig/match/copies/groups/file_evidence.hpp"
#include "libsig/match/thread_pool.hpp"

namespace akind {

/// What both kinds of search for duplicates work with. They give groups in no particular order.
struct DuplicateSearch {
  const Snapshot& snapshot;
  /// Whether to keep to equal bytes.
  bool identical = false;
  sig::FileEvidence files;
  /// Is told how far the comparing is.
  sig::ThreadPool pool;
  /// Likewise for the dividing into groups that follows.
  std::function<void(std::size_t, std::size_t)> grouping;
};

/// The groups that `rows` form among themselves. Keeps what it learns in the folder `data`, also
/// when it is interrupted, so that the next call compares only what is new.
std::vector<akin::Group> duplicates_among(const sig::RowSet& rows,
                                          const std::filesystem::path& data,
                                          const DuplicateSearch& search);

/// For each of `kept` that some of `rows` duplicate, a group that starts with it.
std::vector<akin::Group> duplicates_against(const sig::RowSet& rows, const sig::RowSet& kept,
                                            const DuplicateSearch& search);

}  // namespace akind
