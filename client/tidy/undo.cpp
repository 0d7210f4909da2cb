#include <algorithm>

#include "client/protocol/companions.hpp"
#include "client/tidy/take_back.hpp"

namespace akin::tidy {
namespace {

struct LoggedRun {
  Path log;
  Run run;
};

/// A run that was killed counts even if it moved nothing: whoever undoes it means no earlier one.
/// With the lock, this removes the logs that it passes over.
std::optional<LoggedRun> find_last(const RecoveredLock* held) {
  const std::vector<Path> logs = undo_logs();
  for (auto log = logs.rbegin(); log != logs.rend(); ++log) {
    Run run = read_run(*log);
    const bool was_killed = held != nullptr ? held->taken_back.has_value() : !run.has_ended;
    if (was_killed || !run.away().empty()) {
      return LoggedRun{*log, std::move(run)};
    }
    if (held != nullptr) {
      UndoLog(held->lock, *log).remove();
    }
  }
  return std::nullopt;
}

/// Throws Error if the picture of `gone` has companions left in its `step`, and they would come to
/// lie beside another.
void require_no_namesake(const Move& gone, std::span<const Move> step) {
  const auto is_waiting = [](const Move& move) {
    std::error_code unknown;
    return move.is_companion() && exists(symlink_status(move.to, unknown));
  };
  const auto listing = std::ranges::any_of(step, is_waiting)
                           ? FolderListing::of(gone.from.parent_path())
                           : std::nullopt;
  for (const Path picture : listing ? listing->pictures() : std::vector<std::string>()) {
    const bool is_own = picture != gone.from && std::ranges::count(step, picture, &Move::from) > 0;
    if (!is_own &&
        shot_name(picture.filename().native()) == shot_name(gone.from.filename().native())) {
      throw Error(ErrorCode::kFailed, "it has gone, and another picture has its name now");
    }
  }
}

/// Gives whether nothing more can be done for the file.
bool restore(const Move& move, std::span<const Move> step, const RunStart& run, Report& report) {
  try {
    if (take_back(move, run) != Outcome::kGone) {
      report.moved.push_back(move);
      return true;
    }
    if (!move.is_companion()) {
      require_no_namesake(move, step);
    }
    report.problems.push_back(
        {move.from, "it is no longer in " + (run.folder ? run.folder->native() : "the trash")});
    return true;
  } catch (const Error& error) {
    report.problems.insert(report.problems.begin(), {move.from, error.what()});
    return false;
  }
}

}  // namespace

std::optional<Run> last_run() {
  std::optional<LoggedRun> last = find_last(nullptr);
  return last ? std::optional(std::move(last->run)) : std::nullopt;
}

std::optional<Report> undo(const Observer& observer) {
  const std::optional<RecoveredLock> held = lock_and_recover(observer);
  if (!held) {
    return Report{{}, {}, true};
  }
  const std::optional<LoggedRun> last = find_last(&*held);
  if (!last) {
    return std::nullopt;
  }

  UndoLog log(held->lock, last->log);
  const std::vector<Move> moves = last->run.away();
  Report report{held->taken_back.value_or(std::vector<Move>()), {}};
  std::set<std::uint32_t> stuck_steps;
  std::span<const Move> step;
  for (std::size_t done = 0; done < moves.size(); ++done) {
    const Move& move = moves[done];
    if (done == 0 || move.step != moves[done - 1].step) {
      const auto first = moves.begin() + static_cast<std::ptrdiff_t>(done);
      step = {first, std::find_if(first, moves.end(),
                                  [&](const Move& later) { return later.step != move.step; })};
      observer.on_progress({"restoring", done, moves.size()});
      report.was_stopped = observer.should_stop();
    }
    if (report.was_stopped) {
      return report;
    }

    // A sidecar must not come to lie beside another picture that has taken the name of its own.
    if (move.is_companion() && stuck_steps.contains(move.step)) {
      report.problems.push_back({move.from, "it waits for the files that it belongs to"});
    } else if (restore(move, step, last->run.start, report)) {
      log.settle({move.id});
    } else {
      stuck_steps.insert(move.step);
    }
  }
  report.has_files_waiting = !stuck_steps.empty();
  if (!report.has_files_waiting) {
    log.remove();
  }
  return report;
}

std::optional<Run> forget_last_run(const Observer& observer) {
  const std::optional<RecoveredLock> held = lock_and_recover(observer);
  std::optional<LoggedRun> last = held ? find_last(&*held) : std::nullopt;
  if (!held || !last) {
    return std::nullopt;
  }
  UndoLog(held->lock, last->log).remove();
  return std::move(last->run);
}

}  // namespace akin::tidy
