#pragma once

#include <optional>
#include <string>
#include <vector>

#include "daemon/watch/exclusions.hpp"
#include "daemon/watch/stamp.hpp"

namespace akind {

/// What a symbolic link leads to.
struct LinkTarget {
  /// Set only for a regular file that is not excluded, which has this real path.
  std::optional<FileStatus> status{};
  std::string path{};
  /// Whether it may lie on a drive that is unplugged, or a share that does not answer.
  bool is_away = false;
};

/// Follows the link at each of `paths`, whose folders are real paths. A file system that hangs is
/// waited for once, and then not entered until it has answered. Any thread may call it.
std::vector<LinkTarget> follow_links(const std::vector<std::string>& paths,
                                     const Exclusions& exclusions);

}  // namespace akind
