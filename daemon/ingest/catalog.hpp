#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "daemon/index/snapshot.hpp"
#include "daemon/ingest/folder_catalog.hpp"

namespace akind {

/// The index as the next commit will leave it, with the look-ups that a writer needs: by path, by
/// inode and by content. Queries have no use for it, so building it delays no answer.
class Catalog {
 public:
  /// Reads the facts of every row. Throws DamagedIndex.
  explicit Catalog(std::shared_ptr<const Snapshot> snapshot);
  Catalog(const Catalog&) = delete;
  Catalog& operator=(const Catalog&) = delete;
  ~Catalog();

  FolderCatalog& folders() { return folders_; }
  std::uint64_t generation() const { return snapshot_->generation(); }

  /// Valid until the next change.
  const Facts& facts(Row row) const;
  std::string_view name(Row row) const;
  Entry entry(Row row) const;

  /// The live rows of a folder, by name.
  std::span<const Row> rows_in(FolderId folder) const;
  std::optional<Row> find(FolderId folder, std::string_view name) const;

  /// A row with a signature that fits such a file. It may be dead, as after a move.
  std::optional<Row> with_content(const Content& content);
  std::optional<Row> renamed_from(const Stamp& stamp);
  /// Keeps renamed_from() from giving a row whose file may have been written to.
  void distrust(Row row);

  /// The paths of the live rows that have the inode of `stamp`.
  std::vector<std::string> names_of(const Stamp& stamp) const;

  /// Adds a row, in place of any with its folder and name.
  void put(Entry entry);
  /// `row` is what find() gave.
  void remove(FolderId folder, Row row);
  /// `rows` are some of rows_in(folder), in their order.
  void remove(FolderId folder, std::span<const Row> rows);
  void remove_all(FolderId folder);

  /// Set when a row was removed that should not linger in the file until the next compaction.
  bool asks_for_erasure = false;

  bool has_changes() const { return !batch_.empty() || folders_.has_changes(); }
  std::size_t new_rows() const { return batch_.table().rows(); }
  const Batch& batch();
  /// `snapshot` is the result of committing batch().
  void committed(std::shared_ptr<const Snapshot> snapshot);

 private:
  struct Keys;

  /// The table that holds `row`, and its place there.
  std::pair<const Table*, Row> locate(Row row) const;
  Keys& keys();
  void add_keys(Row row);

  std::shared_ptr<const Snapshot> snapshot_;
  Batch batch_;
  FolderCatalog folders_;
  std::vector<std::vector<Row>> rows_;
  /// Built on first use: a start that finds no changes never needs them.
  std::unique_ptr<Keys> keys_;
};

}  // namespace akind
