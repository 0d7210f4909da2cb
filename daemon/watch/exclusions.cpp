#include "daemon/watch/exclusions.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <set>

#include "client/protocol/special_folders.hpp"
#include "daemon/paths.hpp"
#include "daemon/spellings.hpp"

namespace akind {
namespace {

bool matches_any(const std::vector<std::string>& patterns, const std::string& text) {
  const auto matches = [&](const std::string& form) {
    return std::ranges::any_of(patterns, [&](const std::string& pattern) {
      return fnmatch(pattern.c_str(), form.c_str(), FNM_CASEFOLD) == 0;
    });
  };
  const std::string as_typed = composed(text);
  return matches(text) || (as_typed != text && matches(as_typed));
}

}  // namespace

Exclusions::Exclusions(const std::vector<std::string>& patterns) {
  std::set<std::string> forms(patterns.begin(), patterns.end());
  std::ranges::transform(patterns, std::inserter(forms, forms.end()), composed);
  for (std::string pattern : forms) {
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
  return akin::is_system_folder(name) ||
         (!name_patterns_.empty() && matches_any(name_patterns_, std::string(name))) ||
         (!path_patterns_.empty() && matches_any(path_patterns_, join(folder, name)));
}

bool Exclusions::allows_link(std::string_view folder, std::string_view target) const {
  if (const std::string_view bin = akin::bin_of(target); !bin.empty() && !is_within(folder, bin)) {
    return false;
  }
  for (; !is_within(folder, target); target = parent_of(target)) {
    if (excludes_if_visible(parent_of(target), name_of(target))) {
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
