#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "daemon/duplicates/collection.hpp"
#include "daemon/duplicates/companions.hpp"

/// Which of two folders keeps the files that both have. It is always the same one, so that one tree
/// empties and the other stays whole.
namespace akind {

struct Preference {
  bool is_first_better = false;
  /// In plain words, about the better one.
  std::string why;
};

/// Of a folder with all below it, or of only the files directly in one.
struct Standing {
  /// Empty for the files directly in a folder.
  std::string_view name;
  /// The pictures that are nowhere else, and the companions of the rest.
  std::uint32_t own = 0;
  /// The pictures that are also elsewhere.
  std::uint32_t shared = 0;
  /// Sums over the files of pictures that have several. Times are in whole seconds.
  std::int64_t files = 0;
  std::int64_t automatic_names = 0;
  std::int64_t name_length = 0;
  std::int64_t modified = 0;
  std::int64_t born = 0;
};

class Standings {
 public:
  /// It refers to `snapshot`.
  Standings(const Snapshot& snapshot, const Collection& collection, CompanionFinder& companions);

  /// Those of the folders from the top down to `folder`, and then that of the files in it.
  std::vector<Standing> above(FolderId folder) const;

 private:
  void count(const FileRows& rows, CompanionFinder& companions);
  /// Places in `standings_`, in the order of above().
  std::vector<std::size_t> way_to(FolderId folder) const;

  const Snapshot& snapshot_;
  /// Two for each FolderId.
  std::vector<Standing> standings_;
};

/// Compares what above() gives for two files, where their ways part. Nothing if they do not.
std::optional<Preference> compare_folders(std::span<const Standing> a, std::span<const Standing> b);

}  // namespace akind
