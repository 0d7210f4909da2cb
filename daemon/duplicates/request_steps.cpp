#include "daemon/duplicates/request_steps.hpp"

#include "daemon/index/comparisons.hpp"

namespace akind {

SettledView settled_view(bool names_no_folder, const Context& context) {
  if (names_no_folder) {
    try {
      context.indexer.settle({"/"}, context.stage("indexing"));
    } catch (const Stalled&) {
      // A full disk is when duplicates are wanted most. What is not known counts as pending.
    }
  }

  SettledView settled{context.indexer.pending(), context.indexer.view()};
  if (names_no_folder) {
    require_pictures(*settled.view, settled.pending);
  }
  return settled;
}

void forget_erased_since(const Snapshot& snapshot, const Indexer& indexer) {
  const std::shared_ptr<const View> now = indexer.view();
  if (now->snapshot().generation() != snapshot.generation()) {
    forget_comparisons(indexer.folder(), now->snapshot());
  }
}

akin::DupesSummary summary_of(std::span<const akin::Group> groups,
                              std::span<const std::string> folders, const NamedFolders& named,
                              const SettledView& settled, const Protection& protection) {
  const View& view = *settled.view;
  akin::DupesSummary summary{groups.size(), 0, settled.pending, named.borrowed,
                             offline_within(folders, view)};
  summary.keep.assign(protection.folders().begin(), protection.folders().end());
  summary.skipped =
      view.in_folders(view.snapshot().skipped(), view.tree()->select(folders)).count();
  for (const akin::Group& group : groups) {
    summary.reclaimable += group.reclaimable;
  }
  return summary;
}

}  // namespace akind
