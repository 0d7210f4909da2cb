#include "daemon/ingest/importing.hpp"

#include "daemon/paths.hpp"

namespace akind {
namespace {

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

}  // namespace

void import_files(Writer& writer, std::vector<ImportedFile> files) {
  // After this, the catalog's changes are those of the import alone, and can be dropped.
  writer.upkeep.prepare();
  writer.pipeline.commit();
  Store& store = writer.store;
  Catalog& catalog = writer.pipeline.catalog();
  try {
    std::erase_if(files, [&](const ImportedFile& file) { return !put(catalog, file); });
    if (!files.empty()) {
      store.imports().append(encode_imports(files, catalog.schema()),
                             [&] { catalog.commit(store.imports().bytes()); });
    }
  } catch (...) {
    catalog.discard();
    throw;
  }
}

bool load_imports(Store& store, Catalog& catalog, const std::function<void()>& on_progress) {
  const bool has_shrunk = store.imports().bytes() < store.snapshot()->header().import_bytes;
  const bool is_sound = store.imports().read([&](std::string_view entry) {
    on_progress();
    for (const ImportedFile& file : decode_imports(entry, catalog.schema())) {
      put(catalog, file);
    }
    if (catalog.uncommitted() >= kMostRowsInACommit) {
      catalog.commit();
    }
  });
  catalog.commit(store.imports().bytes());
  return is_sound && !has_shrunk;
}

}  // namespace akind
