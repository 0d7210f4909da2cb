#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "daemon/index/store.hpp"
#include "daemon/ingest/folder_catalog.hpp"

namespace akind {

/// About 15 MB, which bounds the memory that a batch takes.
inline constexpr std::size_t kMostRowsInACommit = 4096;

/// The index as the next commit will leave it, with the look-ups that a writer needs: by path, by
/// inode and by content. Queries have no use for it, so building it delays no answer.
class Catalog {
 public:
  explicit Catalog(Store& store);
  Catalog(const Catalog&) = delete;
  Catalog& operator=(const Catalog&) = delete;
  ~Catalog();

  /// Whether it follows the store's present file. Only then may the rest be called.
  bool is_loaded() const;
  /// Reads every file's row, unless it is loaded. Throws DamagedIndex.
  void load();
  /// Drops what was not committed, and unloads it.
  void discard();

  FolderCatalog& folders() { return *folders_; }
  const Schema& schema() const { return snapshot_->schema(); }

  FileEntry file(FileRow row) const;
  std::string_view name(FileRow row) const;

  /// The live files of a folder, by name.
  std::span<const FileRow> rows_in(FolderId folder) const;
  std::optional<FileRow> find(FolderId folder, std::string_view name) const;

  /// A file with a picture that may have been renamed to have `stamp`. It may be dead by now.
  std::optional<FileRow> renamed_from(const Stamp& stamp);
  /// Keeps renamed_from() from giving a file that may have been written to.
  void distrust(FileRow row);
  /// The paths of the live files that have the inode of `stamp`.
  std::vector<std::string> names_of(const Stamp& stamp) const;

  /// Adds a file, in place of any with its folder and name. Says whether that changed anything.
  bool put(const FileEntry& file);
  /// `row` is what find() gave.
  void remove(FolderId folder, FileRow row);
  /// `rows` are some of rows_in(folder), in their order.
  void remove(FolderId folder, std::span<const FileRow> rows);
  void remove_all(FolderId folder);

  /// Its files may all be dead, as in the middle of a move.
  std::optional<PictureRow> picture_with(const Content& content);
  Content content(PictureRow row) const;
  /// The attributes that it lacks, or has only outdated.
  AttributeSet lacking(PictureRow row) const;

  /// Adds a picture, or gives the one with that content what it lacks of `values`; and derives the
  /// rest. An outdated value is never changed: the picture gets a new row, which its files
  /// follow.
  PictureRow put(const Content& content, const Values& values);

  /// Set when a file was removed that should not linger in the index until the next compaction.
  bool asks_for_erasure = false;

  /// Whether the next commit changes anything, and how many rows it adds or fills. Values of the
  /// attributes in `ignored` do not count.
  bool has_changes(AttributeSet ignored = {}) const {
    return is_loaded() && (!batch_.empty(ignored) || folders_->has_changes());
  }
  std::size_t uncommitted(AttributeSet ignored = {}) const {
    return is_loaded() ? batch_.size(ignored) : 0;
  }
  bool adds_files() const { return !batch_.files().empty(); }
  /// `import_bytes` is for the header, once the log of imports up to there has been put.
  void commit(std::optional<std::uint64_t> import_bytes = {});

 private:
  struct Keys;

  bool is_live(FileRow row) const { return find(file(row).folder, name(row)) == row; }
  Values values(PictureRow row) const;
  void follow_replaced();
  Keys& keys();
  void add_file_key(FileRow row);
  /// Where `content` is in the map of keys, or would be.
  std::uint32_t key_for(const Content& content);

  Store& store_;
  std::shared_ptr<const Snapshot> snapshot_;
  Batch batch_{0, 0};
  std::optional<FolderCatalog> folders_;
  std::vector<std::vector<FileRow>> rows_;
  /// Pictures that have a newer row in the batch.
  std::vector<PictureRow> replaced_;
  /// Built on first use: a start that finds no changes never needs them.
  std::unique_ptr<Keys> keys_;
};

}  // namespace akind
