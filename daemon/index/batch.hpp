#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "daemon/index/journal.hpp"

namespace akind {

/// What the next commit will change.
class Batch {
 public:
  struct Cell {
    Content content{};
    Values::Value value;
  };

  /// What to write at one offset of one column.
  struct Write {
    std::size_t column = 0;
    std::uint64_t offset = 0;
    std::string bytes;
  };

  /// Continues an index with this many rows.
  Batch(std::size_t files, std::size_t pictures) : first_file_(files), first_picture_(pictures) {}
  Batch(Batch&&) = default;
  Batch& operator=(Batch&&) = default;

  /// These give the number that the row will have.
  FileRow add(FileEntry file);
  PictureRow add(const Content& content, const Values& values);

  /// A cell that a reader may be using must never change: the picture must lack the attribute, have
  /// these very bytes, or be new in this batch.
  void fill(PictureRow picture, AttributeId attribute, Cell cell) {
    cells_[attribute][picture] = std::move(cell);
  }
  void kill(FileRow file) { changes_.dead.push_back(file); }
  void put(FolderId id, const Folder& folder) { changes_.folders[id] = folder; }

  /// Whether it changes nothing, and how many rows it adds or fills, roughly. Values of the
  /// attributes in `ignored` do not count.
  bool empty(AttributeSet ignored = {}) const {
    return size(ignored) == 0 && changes_.empty() && !import_bytes;
  }
  std::size_t size(AttributeSet ignored = {}) const;

  FileRow first_file() const { return first_file_; }
  PictureRow first_picture() const { return first_picture_; }
  /// The new rows, counted from those.
  const std::vector<FileEntry>& files() const { return files_; }
  const std::vector<PictureRecord>& pictures() const { return pictures_; }
  const std::map<PictureRow, Cell>& cells(AttributeId attribute) const { return cells_[attribute]; }

  /// Its record for the journal, and all else that is to be written after `text_bytes` of text.
  std::pair<Changes, std::vector<Write>> lay_out(const Schema& schema,
                                                 std::uint64_t text_bytes) const;

  /// A new value for the header's field.
  std::optional<std::uint64_t> import_bytes;

 private:
  void lay_out_rows(std::uint64_t text_bytes, std::vector<Write>& writes) const;

  FileRow first_file_;
  PictureRow first_picture_;
  std::vector<FileEntry> files_;
  /// What the views in those point to.
  std::deque<std::string> texts_;
  std::vector<PictureRecord> pictures_;
  std::array<std::map<PictureRow, Cell>, kMostAttributes> cells_;
  Changes changes_;
};

}  // namespace akind
