#include "daemon/serve/named_folders.hpp"

#include <fcntl.h>

#include <algorithm>
#include <ctime>

#include "daemon/paths.hpp"
#include "daemon/serve/refusal.hpp"

namespace akind {
namespace {

// The use of a borrowed folder is recorded no more finely than this, since that takes a sync.
constexpr std::int64_t kUseSeconds = 600;

void borrow(Writer& writer, std::span<const std::string> folders) {
  const std::int64_t now = std::time(nullptr);
  Roots roots = writer.store.roots();
  std::vector<std::string> added;
  for (const std::string& folder : folders) {
    if (Root* root = roots.covering(folder, writer.exclusions); root == nullptr) {
      roots.add(folder, {now}, writer.exclusions);
      added.push_back(folder);
    } else if (root->is_borrowed() && now >= root->last_used + kUseSeconds) {
      root->last_used = now;
    }
  }
  if (!added.empty()) {
    writer.store.set_roots(roots);
    writer.pipeline.roots_changed(added);
    return;
  }
  try {
    writer.store.set_roots(roots);
  } catch (const std::system_error&) {
    // On a full disk the folder just expires sooner.
  }
}

/// Whether `folder` is no folder here, but one that imported rows lie in.
bool is_only_imported(const View& view, const std::string& folder) {
  return !std::filesystem::exists(folder) && view.tree->find(folder) &&
         std::ranges::count(view.tree->within(std::span(&folder, 1)), true) > 0;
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
  return std::filesystem::read_symlink(opened.link());
}

NamedFolders name_folders(std::span<const akin::Path> folders, Await await, Context& context) {
  const std::shared_ptr<const View> view = context.indexer.view();
  NamedFolders named;
  std::vector<std::string> borrowed;
  for (const akin::Path& folder : folders) {
    const std::string as_given = without_dots(folder);
    if (view->roots->imports == Imports::kHeld && is_only_imported(*view, as_given)) {
      named.paths.push_back(as_given);
      continue;
    }
    named.paths.push_back(readable_folder(folder, "search"));
    const Root* root = view->roots->covering(named.paths.back(), context.indexer.exclusions());
    if (root == nullptr || root->is_borrowed()) {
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
      settle(awaited, context);
    } catch (const Stalled&) {
      // A search goes on with what was indexed before, and says that files are pending.
      const auto is_known = [&](const std::string& path) {
        return view->tree->find(path).has_value();
      };
      if (await == Await::kAll || !std::ranges::all_of(awaited, is_known)) {
        throw;
      }
    }
  }
  return named;
}

std::vector<akin::Path> offline_within(std::span<const std::string> folders, const View& view) {
  std::vector<akin::Path> offline;
  for (const std::string& path : view.tree->offline()) {
    const auto bears_on = [&](const std::string& folder) { return is_within(path, folder); };
    if (folders.empty() || std::ranges::any_of(folders, bears_on)) {
      offline.emplace_back(path);
    }
  }
  return offline;
}

void settle(std::vector<std::string> folders, Context& context) {
  context.indexer.settle(std::move(folders), [&](std::uint64_t done, std::uint64_t total) {
    context.caller.progress("indexing", done, total);
  });
}

void require_pictures(const View& view) {
  const auto is_watched = [](const auto& root) { return !root.second.is_borrowed(); };
  if (std::ranges::none_of(view.roots->by_path, is_watched) && view.shown.empty()) {
    refuse(akin::ErrorCode::kEmptyIndex,
           "the index is empty, as no folder is watched; run `akin watch DIR`, or name a folder "
           "(with `find`, by --in DIR)");
  }
}

}  // namespace akind
