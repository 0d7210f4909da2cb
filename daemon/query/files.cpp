#include "daemon/query/files.hpp"

#include <algorithm>
#include <tuple>

namespace akind {

std::vector<NamedFile> distinct_files(const Snapshot& snapshot, const FileRows& rows,
                                      const FileOrder& order) {
  std::vector<NamedFile> names;
  names.reserve(rows.size());
  for (const FileRow row : rows) {
    names.push_back({snapshot.path(row), snapshot.unverified_file(row).stamp, row});
  }
  if (names.size() < 2) {
    return names;
  }

  std::ranges::sort(names, order);
  std::ranges::stable_sort(names, {}, [](const NamedFile& name) {
    return std::tuple(name.stamp.inode, name.stamp.born, name.stamp.modified);
  });
  std::vector<NamedFile> files;
  for (NamedFile& name : names) {
    if (!files.empty() && is_same_file(files.back().stamp, name.stamp)) {
      files.back().has_other_names = true;
    } else {
      files.push_back(std::move(name));
    }
  }
  std::ranges::sort(files, order);
  return files;
}

}  // namespace akind
