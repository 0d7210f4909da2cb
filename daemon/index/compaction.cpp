#include "daemon/index/compaction.hpp"

#include <algorithm>

#include "daemon/index/imports.hpp"

namespace akind {
namespace {

// About 4 MB in memory at a time.
constexpr std::size_t kFilesPerBatch = 1024;

// Less waste than this is not worth a rewrite, however small the index.
constexpr std::uint64_t kNegligibleWaste = 64 << 10;

constexpr FolderId kDropped = ~FolderId{0};

/// The new id of each kept folder and of those above them.
std::vector<FolderId> renumber(const Folders& folders, const std::vector<bool>& keep) {
  std::vector<FolderId> new_ids(folders.size(), kDropped);
  FolderId next = 0;
  for (FolderId id = 0; id < folders.size(); ++id) {
    for (FolderId at = id; (keep[id] || is_top(id)) && new_ids[at] == kDropped;
         at = folders[at].parent) {
      new_ids[at] = next++;
    }
  }
  return new_ids;
}

void put_folders(Batch& batch, const Folders& folders, const std::vector<bool>& keep,
                 const std::vector<FolderId>& new_ids) {
  for (FolderId id = 0; id < folders.size(); ++id) {
    if (new_ids[id] != kDropped) {
      Folder folder = folders[id];
      folder.parent = new_ids[folder.parent];
      folder.has_rows &= keep[id] ? 1 : 0;
      batch.put(new_ids[id], folder);
    }
  }
}

}  // namespace

void compact(IndexFile& index, Log& imports, const std::vector<bool>& keep, const Schema& schema,
             const DamagedRows& damage, const std::function<void()>& on_progress) {
  const std::shared_ptr<const Snapshot> old = index.snapshot();
  const std::vector<FolderId> new_ids = renumber(*old->folders(), keep);
  sig::RowSet kept = old->live();
  for (const FileRow row : kept.members()) {
    kept.assign(row, 1,
                !std::ranges::binary_search(damage.files, row) && keep[old->file(row).folder]);
  }
  const std::vector<FileRow> files = kept.members();

  // The log first: after a crash between the two, the index has all that either had. But where the
  // log may have what the index lacks, it is left to be loaded again.
  const bool is_level =
      old->header().format < kFormatVersion || old->header().import_bytes == imports.bytes();
  const bool relies_on_log = imports.bytes() > 0 && !(is_level && damage.empty());
  if (!relies_on_log) {
    rewrite_imports(imports, *old, files, damage, on_progress);
  }

  const bool is_other_model = schema.model()->id() != old->model().id();
  std::vector<PictureRow> new_rows(old->pictures(), kNoRow);
  const auto carry_over = [&](Batch& batch, FileEntry file) {
    if (file.picture != kNoRow && new_rows[file.picture] == kNoRow) {
      Values values = damage.rest_of(*old, file.picture);
      if (is_other_model) {
        schema.derive(values);
      }
      new_rows[file.picture] = batch.add(old->content(file.picture), values);
    }
    file.picture = file.picture == kNoRow ? kNoRow : new_rows[file.picture];
    file.folder = new_ids[file.folder];
    batch.add(file);
  };

  IndexFile::Rows rows{files.size(), old->pictures_of(kept).count(), damage.erased};
  for (AttributeId id = 0; id < schema.attributes().size(); ++id) {
    const AttributeSpec& attribute = schema.attributes()[id];
    rows.unused[id] =
        rows.unused[id] ||
        old->present(attribute.derive != nullptr ? attribute.derived_from : id).empty();
  }
  index.rewrite(schema, rows, [&](Batch& batch) {
    on_progress();
    if (batch.first_file() == 0) {
      put_folders(batch, *old->folders(), keep, new_ids);
      batch.import_bytes = relies_on_log ? 0 : imports.bytes();
    }
    const std::size_t end = std::min(files.size(), batch.first_file() + kFilesPerBatch);
    for (std::size_t at = batch.first_file(); at < end; ++at) {
      carry_over(batch, old->unverified_file(files[at]));
    }
    return end < files.size();
  });
}

bool is_wasteful(const Snapshot& snapshot, const std::vector<bool>& keep) {
  const Header& header = snapshot.header();
  const double live_files = snapshot.live().count() / std::max<double>(snapshot.files(), 1);
  const double live_pictures =
      snapshot.pictures_of(snapshot.live()).count() / std::max<double>(snapshot.pictures(), 1);

  double needed = 0;
  double unused = kHeaderBytes;
  for (std::size_t id = 0; id < header.columns.size(); ++id) {
    const StoredColumn& column = header.columns[id];
    const double share = id < column::kPicture.id ? live_files : live_pictures;
    needed += id == column::kJournal.id ? 0 : share * column.used;
    unused += column.capacity() - column.used;
  }
  const Folders& folders = *snapshot.folders();
  const std::vector<FolderId> new_ids = renumber(folders, keep);
  for (FolderId id = 0; id < folders.size(); ++id) {
    const std::size_t record = sizeof id + sizeof(FolderFacts) + 2 + folders[id].name.size();
    needed += new_ids[id] == kDropped ? 0 : record;
  }

  // A rewrite also joins each column's extents, of which the header can list only so many.
  const bool is_scattered = header.serialize().size() > kSlotBytes * 3 / 4;
  const double waste = header.file_bytes - unused - needed;
  return is_scattered || waste > std::max<double>(needed / 2, kNegligibleWaste);
}

}  // namespace akind
