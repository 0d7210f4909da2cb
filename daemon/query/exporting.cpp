#include "daemon/query/exporting.hpp"

#include "daemon/query/named_folders.hpp"

namespace akind {

akin::ExportSummary export_files(std::span<const akin::Path> folders, const Context& context,
                                 const ExportedFile& take) {
  akin::ExportSummary summary;
  NamedFolders named;
  try {
    named = name_folders(folders, Await::kNothing, context);
    context.indexer.settle(folders.empty() ? std::vector<std::string>{"/"} : named.paths,
                           context.stage("indexing"));
  } catch (const Stalled&) {
    // On a full disk an export may be just what is wanted.
    summary.pending = context.indexer.pending();
  }

  const std::shared_ptr<const View> view = context.indexer.view();
  const Snapshot& snapshot = view->snapshot();
  for (const FileRow row : view->files(named.paths).members()) {
    const FileEntry file = snapshot.file(row);
    const Signature signature(snapshot, file.picture);
    take({snapshot.path(row), file.stamp, row}, signature, snapshot.model());
    ++summary.count;
    summary.uncovered += view->pack() && !signature.meaning ? 1 : 0;
  }

  summary.skipped = view->in_folders(snapshot.skipped(), view->tree()->select(named.paths)).count();
  summary.borrowed = std::move(named.borrowed);
  summary.offline = offline_within(named.paths, *view);
  for (const auto& [path, root] : view->roots()->by_path) {
    if (folders.empty() && root.is_borrowed()) {
      summary.omitted.emplace_back(path);
    }
  }
  return summary;
}

}  // namespace akind
