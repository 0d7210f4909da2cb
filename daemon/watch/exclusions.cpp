#include "daemon/watch/exclusions.hpp"

#include <fnmatch.h>
#include <strings.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>

#include "akin/protocol/duplicates.hpp"
#include "daemon/paths.hpp"

namespace akind {
namespace {

constexpr std::array<std::string_view, 9> kSystemFolders{
    "@eaDir",       "@Recycle", "@Recently-Snapshot",        "#recycle",   "#snapshot",
    "$RECYCLE.BIN", "__MACOSX", "System Volume Information", "lost+found",
};

bool matches_any(const std::vector<std::string>& patterns, const std::string& text) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return fnmatch(pattern.c_str(), text.c_str(), FNM_CASEFOLD) == 0;
  });
}

}  // namespace

Exclusions::Exclusions(const std::vector<std::string>& patterns) {
  for (std::string pattern : patterns) {
    while (pattern.size() > 1 && pattern.ends_with('/')) {
      pattern.pop_back();
    }
    const bool is_name = pattern.find('/') == std::string::npos;
    if (!is_name && !pattern.starts_with('/') && !pattern.starts_with('*')) {
      pattern.insert(0, "*/");
    }
    std::vector<std::string>& kind = is_name ? name_patterns_ : path_patterns_;
    kind.push_back(pattern);

    // A name such as "scans [old]" means itself, though it is also a pattern.
    if (pattern.find_first_of("[\\") != std::string::npos) {
      boost::replace_all(pattern, "\\", "\\\\");
      boost::replace_all(pattern, "[", "\\[");
      kind.push_back(pattern);
    }
  }
}

bool Exclusions::excludes(std::string_view folder, std::string_view name) const {
  return name.starts_with('.') || excludes_if_visible(folder, name);
}

bool Exclusions::excludes_if_visible(std::string_view folder, std::string_view name) const {
  const auto is_name = [&](std::string_view system) {
    return system.size() == name.size() &&
           strncasecmp(system.data(), name.data(), name.size()) == 0;
  };
  return std::ranges::any_of(kSystemFolders, is_name) || is_name(akin::kTidiedFolder) ||
         (!name_patterns_.empty() && matches_any(name_patterns_, std::string(name))) ||
         (!path_patterns_.empty() && matches_any(path_patterns_, join(folder, name)));
}

bool Exclusions::allows_link(std::string_view folder, std::string_view target) const {
  for (; !is_within(folder, target); target = parent_of(target)) {
    const std::string_view name = name_of(target);
    const bool is_discarded = name.starts_with(".Trash") || name == ".thumbnails" ||
                              target.ends_with("/.local/share/Trash") ||
                              target.ends_with("/.cache/thumbnails");
    if (is_discarded || excludes_if_visible(parent_of(target), name)) {
      return false;
    }
  }
  return true;
}

bool Exclusions::reaches(std::string_view root, std::string_view path) const {
  if (!is_within(path, root)) {
    return false;
  }
  for (; path != root; path = parent_of(path)) {
    if (excludes(parent_of(path), name_of(path))) {
      return false;
    }
  }
  return true;
}

}  // namespace akind
