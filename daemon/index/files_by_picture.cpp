#include "daemon/index/files_by_picture.hpp"

#include <algorithm>

#include "daemon/index/lookups.hpp"

namespace akind {

template <typename IsWanted>
void FilesByPicture::add_twins_from(FileRow first, IsWanted is_wanted) {
  constexpr std::size_t kBits = sig::RowSet::kWordBits;
  const auto column = snapshot_.picture_column();
  const sig::RowSet& twins = snapshot_.twins();
  const std::size_t words = files_.words().size();
  for (std::size_t at = twins.next_word(first / kBits, words); at < words;
       at = twins.next_word(at + 1, words)) {
    for (auto word = files_.words()[at] & twins.words()[at]; word != 0; word &= word - 1) {
      const FileRow twin = at * kBits + std::countr_zero(word);
      if (twin >= first && is_wanted(column[twin])) {
        twins_.emplace_back(column[twin], twin);
      }
    }
  }
}

FilesByPicture::FilesByPicture(const Snapshot& snapshot, const sig::RowSet& files,
                               const sig::RowSet& pictures)
    : snapshot_(snapshot), files_(files) {
  add_twins_from(0,
                 [&](PictureRow row) { return row < pictures.rows() && pictures.contains(row); });
  std::ranges::sort(twins_);
}

FilesByPicture::FilesByPicture(const Snapshot& snapshot, const sig::RowSet& files,
                               std::span<const PictureRow> pictures)
    : snapshot_(snapshot), files_(files) {
  const Lookups* lookups = snapshot.lookups();
  for (const PictureRow picture : lookups != nullptr ? pictures : pictures.first(0)) {
    for (const FileRow row : lookups->rows_with(Lookups::Key::kPicture, picture)) {
      if (row < files.rows() && snapshot.twins().contains(row) && files.contains(row) &&
          snapshot.picture_column()[row] == picture) {
        twins_.emplace_back(picture, row);
      }
    }
  }

  // Most queries meet no twin here, and need no set.
  sig::RowSet wanted;
  add_twins_from(lookups != nullptr ? lookups->files() : 0, [&](PictureRow row) {
    if (wanted.rows() == 0) {
      wanted.grow(snapshot.pictures(), false);
      std::ranges::for_each(pictures, [&](PictureRow picture) { wanted.insert(picture); });
    }
    return row < wanted.rows() && wanted.contains(row);
  });
  std::ranges::sort(twins_);
  twins_.erase(std::unique(twins_.begin(), twins_.end()), twins_.end());
}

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
