#pragma once

#include <map>
#include <vector>

#include "daemon/index/snapshot.hpp"

namespace akind {

/// The rows of a snapshot whose checksums fail, of those that anything still reads.
struct DamagedRows {
  /// Looks at the live files from `first` up to `end`, and at their pictures.
  static DamagedRows find(const Snapshot& snapshot, std::size_t first = 0,
                          std::size_t end = SIZE_MAX);

  bool empty() const { return files.empty() && values.empty(); }
  std::string describe(const Snapshot& snapshot) const;

  /// What is intact of a picture.
  Values rest_of(const Snapshot& snapshot, PictureRow picture) const;

  /// Rising. Those that are damaged themselves, or whose picture's record is.
  std::vector<FileRow> files{};
  std::map<PictureRow, AttributeSet> values{};
  /// Sound or not, these are left out of every picture as well.
  AttributeSet erased{};
};

}  // namespace akind
