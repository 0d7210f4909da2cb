#pragma once

#include <string>
#include <vector>

#include "akin/client.hpp"

namespace akin::window {

/// One group of duplicates, without those of its files that are in the trash already.
struct TrashPlan {
  std::vector<Match> kept;
  std::vector<Match> unwanted;
};

struct TrashedFile {
  Path original;
  Path in_trash;
};

struct TrashReport {
  /// To the trash, or back from it.
  std::vector<TrashedFile> moved;
  /// A sentence for each group or file that was left where it is.
  std::vector<std::string> problems;
};

/// The kept file that an unwanted one is known to be identical to, or null.
const Match* identical_kept_file(const Match& file, const TrashPlan& plan);

/// Leaves a group alone unless it keeps a file, each of its files is still as it was indexed, and
/// those called identical still have equal bytes.
TrashReport move_to_trash(const std::vector<TrashPlan>& plans, const OnProgress& on_progress);

/// Never overwrites.
TrashReport restore(const std::vector<TrashedFile>& files, const OnProgress& on_progress);

}  // namespace akin::window
