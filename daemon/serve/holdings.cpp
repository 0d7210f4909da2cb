#include "daemon/serve/holdings.hpp"

#include <algorithm>
#include <tuple>

#include "daemon/paths.hpp"
#include "daemon/serve/examples.hpp"

namespace akind {

Holdings::Holdings(const Snapshot& snapshot, const sig::RowSet& rows) {
  std::vector<std::tuple<std::uint64_t, std::uint64_t, Content, Row>> order;
  for (const Row row : rows.members()) {
    const Facts& facts = snapshot.facts(row);
    order.emplace_back(std::uint64_t{facts.size.width} * facts.size.height, facts.stamp.size,
                       facts.content, row);
  }
  std::ranges::sort(order, std::greater());

  const Content* last = nullptr;
  for (const auto& [pixels, bytes, content, row] : order) {
    if (last == nullptr || content != *last) {
      starts_.push_back(rows_.size());
      pictures_.push_back(row);
    }
    rows_.push_back(row);
    last = &content;
  }
  starts_.push_back(rows_.size());
}

std::span<const Row> Holdings::rows_of(std::size_t picture) const {
  return std::span(rows_).subspan(starts_[picture], starts_[picture + 1] - starts_[picture]);
}

std::vector<HeldFile> Holdings::files_of(const Snapshot& snapshot, std::span<const Row> rows) {
  std::vector<HeldFile> names;
  for (const Row row : rows) {
    names.push_back({file_of(snapshot.path(row), snapshot.facts(row)), row});
  }

  // A duplicate tends to have the longer name: "IMG_1 (copy).jpg". Else it is the later one.
  const auto plainness = [](const HeldFile& held) {
    const std::string_view path = held.file.path.native();
    return std::tuple(name_of(path).size(), held.file.modified, path);
  };
  std::ranges::sort(names, {}, [&](const HeldFile& held) {
    const Stamp& stamp = snapshot.facts(held.row).stamp;
    return std::tuple(stamp.inode, stamp.born, stamp.modified, plainness(held));
  });

  std::vector<HeldFile> files;
  for (HeldFile& name : names) {
    if (!files.empty() &&
        is_same_file(snapshot.facts(files.back().row), snapshot.facts(name.row))) {
      files.back().has_other_names = true;
    } else {
      files.push_back(std::move(name));
    }
  }
  std::ranges::sort(files, {}, [&](const HeldFile& held) {
    return std::tuple(!held.has_other_names, plainness(held));
  });
  return files;
}

}  // namespace akind
