#pragma once

#include <algorithm>
#include <boost/range/iterator_range_core.hpp>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

/// Absolute, canonical paths as plain strings. std::filesystem::path allocates for every part,
/// which a crawl of a million files cannot afford.
namespace akind {

inline std::string join(std::string_view folder, std::string_view name) {
  std::string path(folder == "/" ? "" : folder);
  path += '/';
  path += name;
  return path;
}

inline std::string_view name_of(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

/// The parent of "/" is "/".
inline std::string_view parent_of(std::string_view path) {
  return path.substr(0, std::max<std::size_t>(path.rfind('/'), 1));
}

/// Whether `path` is `folder` or lies below it.
inline bool is_within(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) &&
         (path.size() == folder.size() || folder == "/" || path[folder.size()] == '/');
}

inline std::vector<std::string_view> parts_of(std::string_view path) {
  std::vector<std::string_view> parts;
  while (path.size() > 1) {
    parts.push_back(name_of(path));
    path = parent_of(path);
  }
  std::ranges::reverse(parts);
  return parts;
}

/// An absolute path as typed, without ".", ".." and needless slashes. Follows no links.
inline std::string without_dots(const std::filesystem::path& path) {
  std::string normal = path.lexically_normal();
  if (normal.size() > 1 && normal.ends_with('/')) {
    normal.pop_back();
  }
  return normal;
}

/// The entries of a map or set ordered by path that lie below `folder`.
auto below(auto& by_path, std::string_view folder) {
  std::string prefix = join(folder, "");
  const auto first = by_path.upper_bound(prefix);
  ++prefix.back();
  return boost::make_iterator_range(first, by_path.lower_bound(prefix));
}

}  // namespace akind
