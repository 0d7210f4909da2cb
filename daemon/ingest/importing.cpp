#include "daemon/ingest/importing.hpp"

#include <unistd.h>

#include <set>

#include "daemon/paths.hpp"
#include "daemon/refusal.hpp"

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

void import_files(Writer& writer, std::vector<ImportedFile> files) {
  change_imports(writer, [&](Catalog& catalog) {
    std::erase_if(files, [&](const ImportedFile& file) { return !put(catalog, file); });
    return std::move(files);
  });
}

std::size_t forget_imports(Writer& writer, std::span<const std::string> paths) {
  // Before anything changes, since dropping the catalog's changes means loading it again.
  writer.upkeep.prepare();
  for (const std::string& path : paths) {
    if (!holds_imports(writer.pipeline.catalog(), path)) {
      refuse(akin::ErrorCode::kNotFound,
             "nothing was imported as {}; a watched file leaves the index when it is deleted, or "
             "by 'akin unwatch'",
             path);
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
