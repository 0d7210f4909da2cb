#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "client/tidy/plan.hpp"

namespace akin::tidy {

struct Amount {
  std::uint64_t pictures = 0;
  std::uint64_t companions = 0;
  std::uint64_t bytes = 0;

  void add(std::uint64_t size, bool is_companion);
  std::uint64_t files() const { return pictures + companions; }
  /// "12 pictures and 3 companion files (41.0 MB)".
  std::string phrase() const;
};

/// What a plan takes out of one folder.
struct FolderSummary {
  Path folder;
  Amount amount;
  /// The folders that hold what stays in place of its pictures, each with how many, most first.
  std::vector<std::pair<Path, std::uint64_t>> instead;
  /// These point into the plan.
  std::vector<const Item*> items;
};

Amount total_of(const Plan& plan);

/// The deepest folder that holds every file of the plan, and all that stay in their place.
Path common_folder(const Plan& plan);

/// Both are in the order of the paths.
std::vector<FolderSummary> by_folder(const Plan& plan);
/// With all that lies below one folder directly within common_folder() taken together.
std::vector<FolderSummary> by_tree(const Plan& plan);

}  // namespace akin::tidy
