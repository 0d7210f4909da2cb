#pragma once

#include <span>
#include <vector>

#include "daemon/index/files_by_picture.hpp"

namespace akind {

/// Some files of the index, by picture.
class Collection {
 public:
  Collection(const Snapshot& snapshot, sig::RowSet files);
  Collection(const Collection&) = delete;
  Collection& operator=(const Collection&) = delete;

  const sig::RowSet& files() const { return files_; }
  bool contains(PictureRow picture) const { return members_.contains(picture); }
  /// By falling pixels and then bytes, whatever order they were indexed in.
  std::span<const PictureRow> pictures() const { return pictures_; }
  FileRows files_of(PictureRow picture) const { return files_of_[picture]; }

 private:
  sig::RowSet files_;
  sig::RowSet members_;
  FilesByPicture files_of_;
  std::vector<PictureRow> pictures_;
};

}  // namespace akind
