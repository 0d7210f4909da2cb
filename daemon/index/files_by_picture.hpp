#pragma once

#include <boost/container/small_vector.hpp>
#include <utility>
#include <vector>

#include "daemon/index/snapshot.hpp"

namespace akind {

using FileRows = boost::container::small_vector<FileRow, 2>;

/// The way from pictures back to their files. Making one reads only the twins, and for a
/// list of pictures only those that the index's Lookups do not cover.
class FilesByPicture {
 public:
  /// For `pictures`, and only their files that are among `files`. It keeps references to `snapshot`
  /// and `files`.
  FilesByPicture(const Snapshot& snapshot, const sig::RowSet& files, const sig::RowSet& pictures);
  FilesByPicture(const Snapshot& snapshot, const sig::RowSet& files,
                 std::span<const PictureRow> pictures);

  /// In rising order.
  FileRows operator[](PictureRow picture) const;

 private:
  template <typename IsWanted>
  void add_twins_from(FileRow first, IsWanted is_wanted);

  const Snapshot& snapshot_;
  const sig::RowSet& files_;
  /// Sorted.
  std::vector<std::pair<PictureRow, FileRow>> twins_;
};

}  // namespace akind
