#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "akin/client.hpp"
#include "client/tidy/plan.hpp"
#include "client/tidy/summary.hpp"
#include "client/tidy/undo_log.hpp"

/// Carrying a plan out, and undoing that. Any thread may call these, and none needs the daemon.
/// One run acts at a time, in all of a user's processes, and the others wait for it. Each first
/// puts back the step at which an earlier run was killed.
namespace akin::tidy {

/// Both are called between steps, on the caller's thread, and must not throw.
struct Observer {
  /// The stages are "waiting", "moving" and "restoring".
  OnProgress on_progress = [](const Progress& /*progress*/) {};
  std::function<bool()> should_stop = [] { return false; };
};

struct Report {
  Amount amount() const;

  /// Away, or back.
  std::vector<Move> moved;
  /// The files that were not, the gravest first. Plan::left is not repeated.
  std::vector<Problem> problems;
  /// Whether it ended early, as Observer::should_stop asked.
  bool was_stopped = false;
  /// Whether undo() has left files that may yet come back, so that their run is still the last.
  bool has_files_waiting = false;
};

/// Moves the files to the trash, or below `move_to`. It leaves a step alone unless its files and
/// their stand-ins are as planned, those called identical have equal bytes, and no companion or tag
/// has been added. No test beforehand can tell every two names of one file from two files, so after
/// each step it reads the stand-ins again, and takes the step back if one has gone or changed.
///
/// Throws Error only before it has moved anything.
Report carry_out(const Plan& plan, const std::optional<Path>& move_to = {},
                 const Observer& observer = {});

/// Call it before asking for groups, so that they have the files that it puts back. Throws Error.
void end_killed_run(const Observer& observer = {});

/// The run that undo() would put back. Throws Error.
std::optional<Run> last_run();

/// Puts the last run back; nothing if there is none. The run remains the last while it has files
/// that may yet come back, as when their names are taken or their drive is unplugged. Throws Error.
std::optional<Report> undo(const Observer& observer = {});

/// Gives the last run up, leaving its files where they are. Throws Error.
std::optional<Run> forget_last_run(const Observer& observer = {});

}  // namespace akin::tidy
