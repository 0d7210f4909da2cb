#pragma once

#include <functional>
#include <string>
#include <vector>

#include "akin/client.hpp"
#include "client/tidy/plan.hpp"

namespace akin::tidy {

struct Move {
  Path original;
  Path destination;
};

/// Where unwanted files go, such as the desktop's trash. Both functions throw Error, and then have
/// moved nothing.
struct Destination {
  /// Returns where the file is now.
  std::function<Path(const Path&)> put;
  /// Never overwrites.
  std::function<void(const Move&)> take_back;
};

struct Report {
  /// Away, or back.
  std::vector<Move> moved;
  /// Files that went and were brought back at once, because a kept file had gone or changed.
  std::uint64_t put_back = 0;
  /// A sentence for each group or file that was not moved as planned, the gravest first.
  std::vector<std::string> problems;
};

/// Leaves a group alone unless it keeps a file, each of its files is still as it was indexed, and
/// those called identical have equal bytes. No test beforehand can tell every two names of one file
/// from two files. So after each move it reads the kept file again, and if that has gone or
/// changed, brings back all that it has moved of the group.
Report carry_out(const std::vector<Plan>& plans, const Destination& destination,
                 const OnProgress& on_progress);

Report undo(const std::vector<Move>& moves, const Destination& destination,
            const OnProgress& on_progress);

}  // namespace akin::tidy
