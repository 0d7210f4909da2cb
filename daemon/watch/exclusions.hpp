#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace akind {

/// The files and folders that are passed over: hidden ones, which covers the trash and the
/// desktop's thumbnails; what NAS systems and Windows keep beside pictures; and the user's own.
class Exclusions {
 public:
  /// Shell patterns, in any letter case. One without a slash matches a name, one that starts with
  /// a slash a whole path, and any other the end of a path.
  explicit Exclusions(const std::vector<std::string>& patterns = {});

  /// Looks at the last part alone: it is for the caller to stay out of excluded folders.
  bool excludes(std::string_view folder, std::string_view name) const;

  /// Whether a crawl from `root` gets as far as `path`.
  bool reaches(std::string_view root, std::string_view path) const;

  /// Whether a link in `folder` may lead to `target`: no part of the way that is not the folder's
  /// own is excluded or a bin. Other hidden folders are no bar here, since
  /// git-annex, DVC and their like keep their files in such.
  bool allows_link(std::string_view folder, std::string_view target) const;

 private:
  bool excludes_if_visible(std::string_view folder, std::string_view name) const;

  std::vector<std::string> name_patterns_;
  std::vector<std::string> path_patterns_;
};

}  // namespace akind
