#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "client/tidy/plan.hpp"
#include "client/tidy/undo_log.hpp"

namespace akin::tidy {

/// Finds a free name for each file of a run: in the trash of its drive, or below a given folder.
class Destinations {
 public:
  /// Makes the folder, if one is given. Throws Error.
  explicit Destinations(const std::optional<Path>& move_to);

  /// The kTidiedFolder within the given one.
  const std::optional<Path>& folder() const { return folder_; }

  /// A move for each item, yet to be numbered. Throws Error if there is no place for them.
  std::vector<Move> moves_for(const Step& step);

 private:
  /// Where the files of one folder go.
  struct Route {
    Path folder;
    Path from_drive;
    Path to_drive;
  };

  const Route& route_from(const Path& folder);
  Path place_for(const Path& file, const Path& folder, std::uint32_t number) const;
  bool is_free(const Path& place) const;
  /// Whether `place` has the name of a shot that came from another folder than `from`, or earlier.
  bool is_beside_stranger(const Path& place, const Path& from);

  std::optional<Path> folder_;
  std::map<std::string, Route> routes_;
  /// In lower case, for drives that are blind to case.
  std::set<std::string> given_;
  /// For each folder below `folder_`, where its shots came from. Empty for those of earlier runs.
  std::map<Path, std::map<std::string, Path>> shots_;
  /// For each name, the number that it had last.
  std::map<std::string, std::uint32_t> numbers_;
};

/// Removes `folder` and those above it while they are empty, up to the kTidiedFolder `top`.
void remove_empty_folders(Path folder, const Path& top);

}  // namespace akin::tidy
