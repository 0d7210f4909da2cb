#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "daemon/index/columns.hpp"
#include "daemon/index/journal.hpp"

namespace akind {

/// What the next commit will append, laid out as it will be on disk.
class Batch {
 public:
  /// Continues an index with this many rows and bytes of text.
  Batch(std::size_t rows, std::uint64_t text_bytes);

  Batch(const Batch&) = delete;
  Batch(Batch&&) = default;
  Batch& operator=(const Batch&) = delete;
  Batch& operator=(Batch&&) = default;
  ~Batch() = default;

  /// Gives the number that the row will have.
  Row add(Entry entry);
  void kill(Row row) { changes_.dead.push_back(row); }
  void put(FolderId id, const Folder& folder) { changes_.folders[id] = folder; }

  bool empty() const { return table_.rows() == 0 && changes_.empty(); }
  Row first_row() const { return first_row_; }
  /// The new rows, counted from first_row().
  const Table& table() const { return table_; }
  const Changes& changes() const { return changes_; }

 private:
  void append(std::size_t id, std::span<const std::byte> bytes);

  Row first_row_;
  std::array<std::vector<std::byte>, column::kCount> buffers_;
  Table table_;
  Changes changes_;
};

}  // namespace akind
