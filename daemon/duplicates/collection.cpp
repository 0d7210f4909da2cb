#include "daemon/duplicates/collection.hpp"

#include <algorithm>
#include <tuple>

namespace akind {

Collection::Collection(const Snapshot& snapshot, sig::RowSet files)
    : files_(std::move(files)),
      members_(snapshot.pictures_of(files_)),
      files_of_(snapshot, files_, members_) {
  std::vector<std::tuple<std::uint64_t, std::uint64_t, Content, PictureRow>> order;
  for (const PictureRow picture : members_.members()) {
    const sig::Size size = snapshot.get(picture, attribute::kEncoding).size;
    const FileRows rows = files_of(picture);
    if (rows.empty()) {
      throw DamagedIndex("a file points to another's picture");
    }
    order.emplace_back(std::uint64_t{size.width} * size.height,
                       snapshot.unverified_file(rows.front()).stamp.size, snapshot.content(picture),
                       picture);
  }
  std::ranges::sort(order, std::greater());
  for (const auto& [pixels, bytes, content, picture] : order) {
    pictures_.push_back(picture);
  }
}

}  // namespace akind
