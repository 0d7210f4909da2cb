#pragma once

#include <string>
#include <vector>

#include "client/desktop/window/review/review.hpp"

namespace akin::window {

/// What a review has below one folder.
struct FolderCount {
  /// Empty for all folders together.
  Path folder;
  /// The path from the folder that it is listed under.
  std::string name;
  std::size_t depth = 0;
  std::uint64_t files = 0;
  std::uint64_t ticked = 0;
  std::uint64_t ticked_bytes = 0;
  bool has_folders = false;
};

/// For the groups of the kind asked for: all folders together, and then each before those within
/// it. A folder that only leads to one other is left out.
std::vector<FolderCount> count_by_folder(const Review& review);

}  // namespace akin::window
