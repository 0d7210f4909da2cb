#include "daemon/ingest/importing.hpp"

#include <unistd.h>

#include <set>

#include "daemon/paths.hpp"
#include "daemon/refusal.hpp"
#include "daemon/spellings.hpp"

namespace akind {
namespace {

// Erasing rewrites the whole index, and this many are 50 MB. A service that forgets one upload
// after another could not afford more.
constexpr std::size_t kMostPicturesErasedAtOnce = 10'000;

/// Says whether the file is news, or has more to tell of its picture.
bool put(Catalog& catalog, const ImportedFile& file) {
  const FolderId folder = catalog.folders().make(parent_of(file.path), kTopOfImports);
  const Stamp stamp{.size = file.size, .modified = file.modified};
  const std::optional<PictureRow> known = catalog.picture_with(file.content);
  const AttributeSet lacked = known ? catalog.lacking(*known) : AttributeSet();
  const PictureRow picture = catalog.put(file.content, file.values);
  return catalog.put({folder, name_of(file.path), stamp, picture}) ||
         catalog.lacking(picture) != lacked;
}

bool holds_imports(Catalog& catalog, const std::string& path) {
  const auto folder = catalog.folders().find(path, kTopOfImports);
  const auto parent = catalog.folders().find(parent_of(path), kTopOfImports);
  return (folder && catalog.folders().leads_to(*folder, &Folder::has_rows)) ||
         (parent && catalog.find(*parent, name_of(path)));
}

/// Gives the number of imported files that were at or below `path`.
std::size_t take_back(Catalog& catalog, const std::string& path) {
  const auto folder = catalog.folders().find(path, kTopOfImports);
  std::size_t count = folder ? remove_below(catalog, *folder) : 0;

  const auto parent = catalog.folders().find(parent_of(path), kTopOfImports);
  if (const auto row = parent ? catalog.find(*parent, name_of(path)) : std::nullopt) {
    catalog.rows_in(*parent).size() == 1 ? catalog.remove_all(*parent)
                                         : catalog.remove(*parent, *row);
    ++count;
  }
  return count;
}

/// Whether the exclusions keep the crawl of the nearest watched folder above `path` from it.
bool is_excluded(std::string_view path, const Store& store) {
  for (std::string_view above = path; above != "/";) {
    above = parent_of(above);
    if (const auto root = store.roots().by_path.find(above);
        root != store.roots().by_path.end() && !root->second.is_borrowed()) {
      return !store.exclusions().reaches(above, path);
    }
  }
  return false;
}

/// Says whether it removed any.
bool remove_excluded_below(const Store& store, Catalog& catalog, FolderId folder,
                           const std::string& path) {
  std::vector<FileRow> rows;
  std::ranges::copy_if(catalog.rows_in(folder), std::back_inserter(rows), [&](FileRow row) {
    return is_excluded(join(path, catalog.name(row)), store);
  });
  bool has_removed = !rows.empty();
  if (has_removed) {
    rows.size() == catalog.rows_in(folder).size() ? catalog.remove_all(folder)
                                                  : catalog.remove(folder, rows);
  }
  for (const auto& [name, child] : FolderCatalog::Children(catalog.folders().children(folder))) {
    has_removed |= remove_excluded_below(store, catalog, child, join(path, name));
  }
  return has_removed;
}

/// Stores what `change` does to the catalog together with the files that it gives for the log, or
/// else throws and stores neither.
void change_imports(Writer& writer,
                    const std::function<std::vector<ImportedFile>(Catalog&)>& change) {
  // After this, the catalog's changes are those of `change` alone, and can be dropped.
  writer.upkeep.prepare();
  writer.pipeline.commit();
  Store& store = writer.store;
  Catalog& catalog = writer.pipeline.catalog();
  try {
    if (const std::vector<ImportedFile> files = change(catalog); !files.empty()) {
      store.imports().append(encode_imports(files, catalog.schema()),
                             [&] { catalog.commit(store.imports().bytes()); });
    }
  } catch (...) {
    catalog.discard();
    throw;
  }
}

}  // namespace

std::size_t remove_below(Catalog& catalog, FolderId folder) {
  std::size_t count = catalog.rows_in(folder).size();
  catalog.remove_all(folder);
  for (const auto& [name, child] : FolderCatalog::Children(catalog.folders().children(folder))) {
    count += remove_below(catalog, child);
  }
  return count;
}

void remove_excluded_imports(const Store& store, Catalog& catalog) {
  bool has_removed = false;
  for (const auto& [path, root] : store.roots().by_path) {
    if (const auto id = catalog.folders().find(path, kTopOfImports); id && !root.is_borrowed()) {
      has_removed |= remove_excluded_below(store, catalog, *id, path);
    }
  }
  if (has_removed) {
    catalog.asks_for_erasure = true;
    catalog.commit();
  }
}

std::size_t import_files(Writer& writer, std::vector<ImportedFile> files) {
  std::erase_if(files,
                [&](const ImportedFile& file) { return is_excluded(file.path, writer.store); });
  const std::size_t count = files.size();
  change_imports(writer, [&](Catalog& catalog) {
    std::erase_if(files, [&](const ImportedFile& file) { return !put(catalog, file); });
    return std::move(files);
  });
  return count;
}

std::size_t forget_imports(Writer& writer, std::vector<std::string> paths) {
  // Before anything changes, since dropping the catalog's changes means loading it again.
  writer.upkeep.prepare();
  for (std::string& path : paths) {
    if (holds_imports(writer.pipeline.catalog(), path)) {
      continue;
    }
    // A signature has the real path of its file.
    const std::string given = std::exchange(path, follow_links(path));
    if (!holds_imports(writer.pipeline.catalog(), path)) {
      refuse(akin::ErrorCode::kNotFound,
             "nothing was imported as {}; a watched file leaves the index when it is deleted, or "
             "by 'akin unwatch'",
             given);
    }
  }

  // First, so that if this fails, the same command can be given again.
  const std::set<std::string_view> named(paths.begin(), paths.end());
  writer.store.erase_labels([&](const std::string& path) {
    std::string_view top = path;
    while (top.starts_with('/') && top != "/" && !named.contains(top)) {
      top = parent_of(top);
    }
    return named.contains(top) && access(path.c_str(), F_OK) != 0;
  });

  std::size_t count = 0;
  change_imports(writer, [&](Catalog& catalog) {
    std::vector<ImportedFile> files;
    for (const std::string& path : paths) {
      count += take_back(catalog, path);
      files.push_back({.path = path, .values = {}, .is_forgotten = true});
    }
    return files;
  });
  if (count > 0 && writer.store.snapshot()->pictures() <= kMostPicturesErasedAtOnce) {
    writer.upkeep.erase_now();
  }
  return count;
}

bool load_imports(Store& store, Catalog& catalog, const std::function<void()>& on_progress) {
  const bool has_shrunk = store.imports().bytes() < store.snapshot()->header().import_bytes;
  const bool is_sound = store.imports().read([&](std::string_view entry) {
    on_progress();
    for (const ImportedFile& file : decode_imports(entry, catalog.schema())) {
      if (file.is_forgotten) {
        take_back(catalog, file.path);
      } else {
        put(catalog, file);
      }
    }
    if (catalog.uncommitted() >= kMostRowsInACommit) {
      catalog.commit();
    }
  });
  catalog.commit(store.imports().bytes());
  return is_sound && !has_shrunk;
}

}  // namespace akind
