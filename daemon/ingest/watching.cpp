#include "daemon/ingest/watching.hpp"

#include <algorithm>

#include "daemon/ingest/importing.hpp"
#include "daemon/paths.hpp"
#include "daemon/refusal.hpp"

namespace akind {
namespace {

/// The root that `folder` means. It may be offline, or have become a link since it was watched.
std::string root_meant(const akin::Path& folder, const Roots& roots) {
  std::error_code unresolved;
  const std::string as_given = without_dots(folder);
  const akin::Path resolved = std::filesystem::weakly_canonical(folder, unresolved);
  return roots.by_path.contains(as_given) || unresolved ? as_given : without_dots(resolved);
}

/// Refuses unless going from the roots `before` to those `after` ends the watching of `path`.
void require_root(const std::string& path, const Roots& before, const Roots& after,
                  const Exclusions& exclusions) {
  if (before.by_path.contains(path)) {
    return;
  }
  if (after.covering(path, exclusions) != nullptr) {
    refuse(akin::ErrorCode::kNotWatched,
           "{} is watched as part of a folder above it; unwatch that one, or exclude this one in "
           "config.toml",
           path);
  }
  if (before.covering(path, exclusions) == nullptr) {
    refuse(akin::ErrorCode::kNotWatched,
           "{} is not watched; 'akin status' lists the folders that are", path);
  }
}

}  // namespace

void watch(Writer& writer, std::span<const std::string> folders) {
  Roots roots = writer.store.roots();
  for (const std::string& path : folders) {
    roots.add(path, {}, writer.store.exclusions());
  }
  writer.store.set_roots(roots);
  writer.pipeline.roots_changed(folders);
  // An outdated index has this done when it is converted.
  if (!writer.store.is_outdated()) {
    writer.upkeep.prepare();
    remove_excluded_imports(writer.store, writer.pipeline.catalog());
  }
}

void borrow(Writer& writer, std::span<const std::string> folders) {
  Roots roots = writer.store.roots();
  std::vector<std::string> added;
  std::ranges::copy_if(folders, std::back_inserter(added), [&](const std::string& folder) {
    return roots.borrow(folder, writer.store.date(), writer.store.exclusions());
  });

  try {
    writer.store.set_roots(roots);
  } catch (const std::system_error&) {
    // On a full disk, a folder that is borrowed already just expires sooner.
    if (!added.empty()) {
      throw;
    }
  }
  if (!added.empty()) {
    writer.pipeline.roots_changed(added);
  }
}

void unwatch(Writer& writer, std::span<const akin::Path> folders) {
  // A conversion may lack room, which must not keep a folder watched.
  if (!writer.store.is_outdated()) {
    writer.upkeep.prepare();
  }
  const Exclusions& exclusions = writer.store.exclusions();
  Roots roots = writer.store.roots();
  roots.names_imports = false;

  std::vector<std::string> paths;
  for (const akin::Path& folder : folders) {
    paths.push_back(root_meant(folder, writer.store.roots()));
    roots.by_path.erase(paths.back());
  }
  const FolderCatalog& known = writer.pipeline.catalog().folders();
  for (const std::string& path : paths) {
    const auto id = known.find(path, kTopOfImports);
    if (!id || !known.leads_to(*id, &Folder::has_rows)) {
      require_root(path, writer.store.roots(), roots, exclusions);
    }
  }

  // What was borrowed or imported below a folder goes with it.
  const auto is_named = [&](std::string_view path) {
    return std::ranges::any_of(paths, [&](const std::string& top) { return is_within(path, top); });
  };
  std::erase_if(roots.by_path, [&](const auto& root) {
    return root.second.is_borrowed() && is_named(root.first);
  });

  // First, so that if this fails, the same command can be given again.
  writer.store.erase_labels([&](const std::string& path) {
    return is_named(path) && roots.covering(path, exclusions) == nullptr;
  });
  writer.store.set_roots(roots);
  writer.pipeline.roots_changed({});
  writer.upkeep.prepare();
  for (const std::string& path : paths) {
    if (const auto id = writer.pipeline.catalog().folders().find(path, kTopOfImports)) {
      remove_below(writer.pipeline.catalog(), *id);
    }
  }
  writer.upkeep.erase_now();
}

}  // namespace akind
