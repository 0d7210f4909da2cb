#pragma once

#include <optional>
#include <string>
#include <vector>

#include "daemon/watch/exclusions.hpp"
#include "daemon/watch/shares.hpp"
#include "daemon/watch/stamp.hpp"

namespace akind {

/// What a symbolic link leads to.
struct LinkTarget {
  /// Set only for a regular file.
  std::optional<FileStatus> status{};
  /// That file's real path, or where the way to it ended.
  std::string path{};
  /// Whether it may lie on a drive that is unplugged, or a share that does not answer.
  bool is_away = false;
  bool is_folder = false;
};

/// What `path`, whose folder is a real path, leads to. It need not be a link. A share that hangs is
/// waited for once, and then not entered until it has answered. Any thread may call these.
LinkTarget resolve(const std::string& path);

/// The same for a link that is to be indexed, which leads to nothing if it leads to what is not.
LinkTarget follow_link(const std::string& link, const Exclusions& exclusions);

/// The real paths of the files and folders that are seen below the folder `top` through links, also
/// by way of others. A link back to `top`, or to a folder above it, does not count.
std::vector<std::string> linked_from(const std::string& top);

/// ask_about() for a file that may be a symbolic link.
template <typename Call>
auto ask_about_file(const std::string& path, Call call) {
  const std::string place = resolve(path).path;
  return ask_about(place.empty() ? path : place, std::move(call));
}

}  // namespace akind
