#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "akin/protocol.hpp"
#include "daemon/index/snapshot.hpp"

namespace akind {

/// One file, under the best of its names.
struct HeldFile {
  akin::File file;
  Row row = 0;
  /// Whether hard links or a bind mount give it other names, so that deleting one frees nothing.
  bool has_other_names = false;
};

/// Some rows of the index as distinct pictures, each with all the rows that hold its bytes. The
/// pictures are numbered by falling pixels and then bytes, whatever order they were indexed in.
class Holdings {
 public:
  Holdings(const Snapshot& snapshot, const sig::RowSet& rows);

  /// One row for each picture.
  std::span<const Row> pictures() const { return pictures_; }
  std::span<const Row> rows_of(std::size_t picture) const;

  /// The distinct files among those of `rows`, which have equal bytes; the one to keep first.
  static std::vector<HeldFile> files_of(const Snapshot& snapshot, std::span<const Row> rows);

 private:
  std::vector<Row> rows_;
  std::vector<Row> pictures_;
  /// Where each picture's rows start, and where the last one's end.
  std::vector<std::uint32_t> starts_;
};

}  // namespace akind
