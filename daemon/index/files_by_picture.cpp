#include "daemon/index/files_by_picture.hpp"

#include <algorithm>

namespace akind {
namespace {

sig::RowSet set_of(std::span<const PictureRow> pictures, std::size_t rows) {
  sig::RowSet set(rows, false);
  for (const PictureRow picture : pictures) {
    set.insert(picture);
  }
  return set;
}

}  // namespace

FilesByPicture::FilesByPicture(const Snapshot& snapshot, const sig::RowSet& files,
                               const sig::RowSet& pictures)
    : snapshot_(snapshot), files_(files) {
  const auto column = snapshot.picture_column();
  for (std::size_t at = 0; at < files.words().size(); ++at) {
    for (auto word = files.words()[at] & snapshot.twins().words()[at]; word != 0;
         word &= word - 1) {
      const FileRow twin = at * sig::RowSet::kWordBits + std::countr_zero(word);
      if (column[twin] < pictures.rows() && pictures.contains(column[twin])) {
        twins_.emplace_back(column[twin], twin);
      }
    }
  }
  std::ranges::sort(twins_);
}

FilesByPicture::FilesByPicture(const Snapshot& snapshot, const sig::RowSet& files,
                               std::span<const PictureRow> pictures)
    : FilesByPicture(snapshot, files, set_of(pictures, snapshot.pictures())) {}

FileRows FilesByPicture::operator[](PictureRow picture) const {
  FileRows found;
  if (const FileRow first = snapshot_.picture(picture).first_file;
      first < files_.rows() && files_.contains(first)) {
    found.push_back(first);
  }
  for (auto twin = std::ranges::lower_bound(twins_, std::pair(picture, FileRow{0}));
       twin != twins_.end() && twin->first == picture; ++twin) {
    found.push_back(twin->second);
  }
  return found;
}

}  // namespace akind
