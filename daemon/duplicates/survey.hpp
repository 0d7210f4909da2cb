#pragma once

#include <optional>
#include <span>
#include <vector>

#include "daemon/duplicates/collection.hpp"
#include "daemon/duplicates/companions.hpp"
#include "daemon/duplicates/protection.hpp"
#include "daemon/duplicates/standings.hpp"
#include "daemon/query/files.hpp"
#include "daemon/workers/pool.hpp"

namespace akind {

/// A file of a group, as it was just found.
struct SurveyedFile : NamedFile {
  std::vector<std::string> companion_paths() const;

  /// False for one that is only imported, of which nothing more can be known.
  bool is_here = false;
  /// Nothing if its folder cannot be listed.
  std::optional<std::vector<Companion>> companions;
  /// Of each folder above it, from the top down. The last is of the files directly beside it.
  std::vector<Standing> standings;
  /// kStaysProtected, kStaysKept, or empty.
  std::string_view stays = {};
  /// Whether it lies in a folder that the request itself says is to stay.
  bool is_on_chosen_side = false;
  bool is_on_whole_side = false;
  /// These follow from its path, and take too long to find out at each step of a sort.
  bool is_in_bin = false;
  bool has_automatic_name = false;
};

/// Looks on the disk at the files of a collection, since no advice may rest on the index alone. Any
/// thread may call it.
class Survey {
 public:
  /// It refers to all four.
  Survey(const Snapshot& snapshot, const Collection& collection, Pool& pool,
         const Protection& protection);

  const Collection& collection() const { return collection_; }

  /// The distinct files that hold a picture, the one to keep first. Those that have gone or changed
  /// since they were indexed are left out.
  std::vector<SurveyedFile> files_of(PictureRow picture) const;

 private:
  bool still_holds(NamedFile& file, PictureRow picture) const;

  const Snapshot& snapshot_;
  const Collection& collection_;
  Pool& pool_;
  /// With those outside the collection, of which the symbolic links matter.
  FilesByPicture all_files_;
  mutable CompanionFinder companions_;
  const Protection& protection_;
  Standings standings_;
};

}  // namespace akind
