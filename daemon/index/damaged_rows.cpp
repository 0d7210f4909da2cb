#include "daemon/index/damaged_rows.hpp"

#include <fmt/format.h>

namespace akind {

DamagedRows DamagedRows::find(const Snapshot& snapshot, std::size_t first, std::size_t end) {
  DamagedRows damage;
  sig::RowSet seen(snapshot.pictures(), false);
  for (std::size_t row = first; row < std::min(end, snapshot.files()); ++row) {
    if (!snapshot.live().contains(row)) {
      continue;
    }
    const PictureRow picture = snapshot.picture_column()[row];
    if (!snapshot.is_intact(row) || (picture != kNoRow && !snapshot.has_intact_record(picture))) {
      damage.files.push_back(row);
    } else if (picture != kNoRow && !seen.contains(picture)) {
      seen.insert(picture);
      for (AttributeId id = 0; id < snapshot.schema().attributes().size(); ++id) {
        if (snapshot.present(id).contains(picture) && !snapshot.is_intact(picture, id)) {
          damage.values[picture].set(id);
        }
      }
    }
  }
  return damage;
}

Values DamagedRows::rest_of(const Snapshot& snapshot, PictureRow picture) const {
  const auto found = values.find(picture);
  return snapshot.values(picture, found == values.end() ? erased : erased | found->second);
}

std::string DamagedRows::describe(const Snapshot& snapshot) const {
  const std::size_t count = files.size() + values.size();
  return fmt::format("checksums failed for {} of its {} files", count, snapshot.live().count());
}

}  // namespace akind
