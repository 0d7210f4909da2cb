#include <algorithm>
#include <fstream>
#include <iterator>

#include "daemon/paths.hpp"
#include "daemon/serve/handlers.hpp"
#include "daemon/serve/labels.hpp"
#include "daemon/serve/named_folders.hpp"
#include "daemon/serve/refusal.hpp"

namespace akind {
namespace {

/// The root that `folder` means. It may be offline, or have become a link since it was watched.
std::string root_meant(const akin::Path& folder, const Roots& roots) {
  std::error_code unresolved;
  const std::string as_given = without_dots(folder);
  const akin::Path resolved = std::filesystem::weakly_canonical(folder, unresolved);
  return roots.by_path.contains(as_given) || unresolved ? as_given : without_dots(resolved);
}

void erase_labels(const akin::Path& file,
                  const std::function<bool(const std::string&)>& is_dropped) {
  std::ifstream stored(file);
  const std::string csv(std::istreambuf_iterator<char>(stored), {});
  if (const std::string kept = labels_without(csv, is_dropped); kept.size() < csv.size()) {
    Disk::real().replace(file, std::as_bytes(std::span(kept)));
  }
}

void unwatch(Writer& writer, std::span<const akin::Path> named, const akin::Path& data) {
  writer.upkeep.prepare();
  FolderCatalog& folders = writer.pipeline.catalog().folders();
  Roots roots = writer.store.roots();

  std::vector<std::string> paths;
  for (const akin::Path& folder : named) {
    paths.push_back(root_meant(folder, writer.store.roots()));
    roots.by_path.erase(paths.back());
  }
  for (const std::string& path : paths) {
    const auto id = folders.find(path);
    if (writer.store.roots().by_path.contains(path) || (id && folders.leads_to_imports(*id))) {
      continue;
    }
    if (roots.covering(path, writer.exclusions) != nullptr) {
      refuse(akin::ErrorCode::kNotWatched,
             "{} is watched as part of a folder above it; unwatch that one, or exclude this one in "
             "config.toml",
             path);
    }
    if (writer.store.roots().covering(path, writer.exclusions) == nullptr) {
      refuse(akin::ErrorCode::kNotWatched,
             "{} is not watched; `akin status` lists the folders that are", path);
    }
  }

  // What was borrowed or imported below a folder goes with it.
  const auto is_named = [&](std::string_view path) {
    return std::ranges::any_of(paths, [&](const std::string& top) { return is_within(path, top); });
  };
  std::erase_if(roots.by_path, [&](const auto& root) {
    return root.second.is_borrowed() && is_named(root.first);
  });
  for (FolderId id = 0; id < folders.size(); ++id) {
    if (folders[id].is_imported != 0 && is_named(folders.path(id))) {
      folders.change(id, [](Folder& folder) { folder.is_imported = 0; });
    }
  }
  if (!folders.leads_to_imports(kTopFolder)) {
    roots.imports = Imports::kNone;
  }

  // First, so that if this fails, the same command can be given again.
  erase_labels(data / kLabelsName, [&](const std::string& path) {
    return is_named(path) && roots.covering(path, writer.exclusions) == nullptr;
  });
  writer.store.set_roots(roots);
  writer.pipeline.roots_changed({});
  writer.upkeep.erase_now();
}

}  // namespace

akin::Done handle(const akin::Watch& request, Context& context) {
  std::vector<std::string> paths;
  paths.reserve(request.folders.size());
  for (const akin::Path& folder : request.folders) {
    paths.push_back(readable_folder(folder, "watch"));
  }

  context.indexer.write([&](Writer& writer) {
    Roots roots = writer.store.roots();
    for (const std::string& path : paths) {
      roots.add(path, {}, writer.exclusions);
    }
    writer.store.set_roots(roots);
    writer.pipeline.roots_changed(paths);
  });
  return {};
}

akin::Done handle(const akin::Unwatch& request, Context& context) {
  context.indexer.write([&](Writer& writer) { unwatch(writer, request.folders, context.data); });
  return {};
}

akin::Done handle(const akin::Wait& /*request*/, Context& context) {
  settle({"/"}, context);
  return {};
}

}  // namespace akind
