#pragma once

#include <memory>
#include <span>
#include <string>

#include "daemon/duplicates/protection.hpp"
#include "daemon/query/named_folders.hpp"

// What `dupes` and `series` both do before and after they look for groups.

namespace akind {

struct SettledView {
  /// Files that are still to be indexed.
  std::uint64_t pending = 0;
  std::shared_ptr<const View> view;
};

/// A request that names no folder waits here for all that are watched, and is refused if there is
/// no picture. name_folders() has waited for any other.
SettledView settled_view(bool names_no_folder, const Context& context);

/// To be called after each save of comparisons, so that what the index has erased since `snapshot`
/// does not come back with them.
void forget_erased_since(const Snapshot& snapshot, const Indexer& indexer);

/// Of `groups`, which were sought in `folders`, or everywhere if there are none.
akin::DupesSummary summary_of(std::span<const akin::Group> groups,
                              std::span<const std::string> folders, const NamedFolders& named,
                              const SettledView& settled, const Protection& protection);

}  // namespace akind
