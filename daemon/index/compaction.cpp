#include "daemon/index/compaction.hpp"

#include <algorithm>

namespace akind {
namespace {

// About 4 MB in memory at a time.
constexpr std::size_t kRowsPerBatch = 1024;

// Less waste than this is not worth a rewrite, however small the index.
constexpr std::uint64_t kNegligibleWaste = 64 << 10;

constexpr FolderId kDropped = ~FolderId{0};

/// The new id of each kept folder and of those above them.
std::vector<FolderId> renumber(const Folders& folders, const std::vector<bool>& keep) {
  std::vector<FolderId> new_ids(folders.size(), kDropped);
  FolderId next = 0;
  new_ids[kTopFolder] = next++;
  for (FolderId id = 0; id < folders.size(); ++id) {
    for (FolderId at = id; keep[id] && new_ids[at] == kDropped; at = folders[at].parent) {
      new_ids[at] = next++;
    }
  }
  return new_ids;
}

}  // namespace

void compact(IndexFile& index, const std::vector<bool>& keep, std::uint64_t extractor,
             const sig::Model& model, const std::function<void()>& on_progress) {
  const std::shared_ptr<const Snapshot> old = index.snapshot();
  const Folders& folders = *old->folders();
  const std::vector<FolderId> new_ids = renumber(folders, keep);
  const Makers makers{extractor, model.id()};

  std::vector<Row> rows = old->live().members();
  std::erase_if(rows, [&](Row row) {
    old->verify(row, Part::kFacts);
    return !keep.at(old->table()[column::kFolder][row]);
  });

  const auto put_folders = [&](Batch& batch) {
    for (FolderId id = 0; id < folders.size(); ++id) {
      if (new_ids[id] != kDropped) {
        Folder folder = folders[id];
        folder.parent = new_ids[folder.parent];
        folder.has_rows &= keep[id] ? 1 : 0;
        batch.put(new_ids[id], folder);
      }
    }
  };
  const auto carry_over = [&](Row row) {
    Entry entry = old->entry(row);
    entry.folder = new_ids[entry.folder];
    if (entry.facts.state == State::kSigned && old->header().makers.extractor != extractor) {
      entry.facts.state = State::kStale;
      entry.signature = {};
      entry.codes = {};
    } else if (entry.facts.state == State::kSigned && old->header().makers != makers) {
      entry.codes = model.encode(entry.signature.appearance.descriptor);
    }
    return entry;
  };

  index.rewrite(makers, rows.size(), [&](Batch& batch) {
    on_progress();
    if (batch.first_row() == 0) {
      put_folders(batch);
    }
    const std::size_t end = std::min(rows.size(), batch.first_row() + kRowsPerBatch);
    for (std::size_t at = batch.first_row(); at < end; ++at) {
      batch.add(carry_over(rows[at]));
    }
    return end < rows.size();
  });
}

bool is_wasteful(const Snapshot& snapshot, const std::vector<bool>& keep) {
  std::uint64_t row_bytes = 0;
  for (const ColumnSpec& spec : column_specs()) {
    row_bytes += spec.width;
  }
  std::uint64_t folder_bytes = 0;
  const Folders& folders = *snapshot.folders();
  const std::vector<FolderId> new_ids = renumber(folders, keep);
  for (FolderId id = 0; id < folders.size(); ++id) {
    const std::size_t record = sizeof id + sizeof(FolderFacts) + 2 + folders[id].name.size();
    folder_bytes += new_ids[id] == kDropped ? 0 : record;
  }

  const std::uint64_t needed = snapshot.live().count() * row_bytes + folder_bytes;
  const std::uint64_t used =
      snapshot.rows() * row_bytes + snapshot.table()[column::kJournal].size();
  // A rewrite also joins each column's extents, of which the header can list only so many.
  const bool is_scattered = snapshot.header().serialize().size() > kSlotBytes * 3 / 4;
  return is_scattered || used > needed + std::max(needed / 2, kNegligibleWaste);
}

}  // namespace akind
