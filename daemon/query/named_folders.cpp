#include "daemon/query/named_folders.hpp"

#include <fcntl.h>

#include <algorithm>

#include "daemon/ingest/watching.hpp"
#include "daemon/paths.hpp"
#include "daemon/refusal.hpp"
#include "daemon/spellings.hpp"
#include "daemon/watch/file_identity.hpp"

namespace akind {
namespace {

/// Whether `folder` is no folder here, but one that imported rows lie in.
bool is_only_imported(const View& view, const std::string& folder) {
  return view.tree()->find(folder, kTopOfImports) && !std::filesystem::exists(folder) &&
         !view.files(std::span(&folder, 1)).empty();
}

/// Whether `folder` cannot be listed, and holds files that are offline.
bool is_away(const View& view, const std::string& folder) {
  return !view.offline_files(std::span(&folder, 1)).empty() &&
         (view.tree()->offline().contains(folder) || access(folder.c_str(), R_OK | X_OK) != 0);
}

}  // namespace

std::string readable_folder(const akin::Path& folder, std::string_view action) {
  const FileDescriptor opened(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!opened && errno == ENOTDIR) {
    refuse(akin::ErrorCode::kBadRequest, "cannot {} {}: it is not a folder", action,
           folder.string());
  }
  if (!opened || faccessat(opened.get(), ".", X_OK, AT_EACCESS) != 0) {
    refuse_path(action, folder.native(), errno);
  }
  return as_listed(std::filesystem::read_symlink(opened.link()));
}

NamedFolders name_folders(std::span<const akin::Path> folders, Await await, const Context& context,
                          bool takes_offline) {
  const std::shared_ptr<const View> view = context.indexer.view();
  NamedFolders named;
  std::vector<std::string> borrowed;
  for (const akin::Path& folder : folders) {
    const std::string as_given = without_dots(folder);
    if (is_only_imported(*view, as_given) || (takes_offline && is_away(*view, as_given))) {
      named.paths.push_back(as_given);
      continue;
    }
    const std::string real = follow_links(folder);
    if (is_only_imported(*view, real) || (takes_offline && is_away(*view, real))) {
      named.paths.push_back(real);
      continue;
    }
    if (access(real.c_str(), F_OK) != 0 && errno == ENOENT && is_away(*view, real)) {
      refuse(akin::ErrorCode::kNotFound,
             "cannot search {}: it is offline; connect its drive, or use 'akin find --offline'",
             folder.string());
    }
    named.paths.push_back(readable_folder(folder, "search"));
    if (!view->roots()->watches(named.paths.back(), context.indexer.exclusions())) {
      borrowed.push_back(named.paths.back());
      named.borrowed.emplace_back(named.paths.back());
    }
  }

  if (!borrowed.empty()) {
    context.indexer.write([&](Writer& writer) { borrow(writer, borrowed); });
  }
  const std::vector<std::string>& awaited = await == Await::kAll ? named.paths : borrowed;
  if (await != Await::kNothing && !awaited.empty()) {
    try {
      context.indexer.settle(awaited, context.stage("indexing"));
    } catch (const Stalled&) {
      // A search goes on with what was indexed before, and says that files are pending.
      const auto is_known = [&](const std::string& path) {
        return view->tree()->find(path).has_value();
      };
      if (!std::ranges::all_of(awaited, is_known)) {
        throw;
      }
    }
  }
  return named;
}

std::vector<akin::Path> offline_within(std::span<const std::string> folders, const View& view) {
  std::vector<akin::Path> offline;
  for (const std::string& path : view.tree()->offline()) {
    const auto bears_on = [&](const std::string& folder) { return is_within(path, folder); };
    if (folders.empty() || std::ranges::any_of(folders, bears_on)) {
      offline.emplace_back(path);
    }
  }
  return offline;
}

void require_pictures(const View& view, std::uint64_t pending) {
  const auto is_watched = [](const auto& root) { return !root.second.is_borrowed(); };
  // With no root at all, what is pending can only be imports.
  const bool awaits_imports = pending > 0 && view.roots()->by_path.empty();
  if (std::ranges::none_of(view.roots()->by_path, is_watched) && !awaits_imports &&
      view.select()->files.empty()) {
    refuse(akin::ErrorCode::kEmptyIndex,
           "the index is empty, as no folder is watched; run 'akin watch DIR', or name a folder "
           "(with 'find', by --in DIR)");
  }
}

}  // namespace akind
