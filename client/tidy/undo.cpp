#include <algorithm>
#include <ranges>

#include "client/tidy/take_back.hpp"

namespace akin::tidy {
namespace {

struct LoggedRun {
  Path log;
  Run run;
};

/// With the lock, it removes the later logs, in which no file is away.
std::optional<LoggedRun> find_last(const UndoLock* lock) {
  const std::vector<Path> logs = undo_logs();
  for (auto log = logs.rbegin(); log != logs.rend(); ++log) {
    Run run = read_run(*log);
    if (!run.away().empty() || (lock == nullptr && !run.has_ended)) {
      return LoggedRun{*log, std::move(run)};
    }
    if (lock != nullptr) {
      UndoLog(*lock, *log).remove();
    }
  }
  return std::nullopt;
}

/// Gives whether nothing more can be done for the file.
bool restore(const Move& move, const RunStart& run, Report& report) {
  try {
    if (take_back(move, run) != Outcome::kGone) {
      report.moved.push_back(move);
    } else {
      report.problems.push_back(
          {move.from, "it is no longer in " + (run.folder ? run.folder->native() : "the trash")});
    }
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
  const std::optional<UndoLock> lock = take_turn(observer);
  if (!lock) {
    return Report{{}, {}, true};
  }
  const std::optional<LoggedRun> last = find_last(&*lock);
  if (!last) {
    return std::nullopt;
  }

  UndoLog log(*lock, last->log);
  const std::vector<Move> moves = last->run.away();
  Report report;
  std::set<std::uint32_t> stuck_steps;
  for (std::size_t done = 0; done < moves.size(); ++done) {
    const Move& move = moves[done];
    if (done == 0 || move.step != moves[done - 1].step) {
      observer.on_progress({"restoring", done, moves.size()});
      report.was_stopped = observer.should_stop();
    }
    if (report.was_stopped) {
      return report;
    }

    // A sidecar must not come to lie beside another picture that has taken the name of its own.
    if (move.is_companion() && stuck_steps.contains(move.step)) {
      report.problems.push_back({move.from, "it waits for the files that it belongs to"});
    } else if (restore(move, last->run.start, report)) {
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
  const std::optional<UndoLock> lock = take_turn(observer);
  std::optional<LoggedRun> last = lock ? find_last(&*lock) : std::nullopt;
  if (!lock || !last) {
    return std::nullopt;
  }
  UndoLog(*lock, last->log).remove();
  return std::move(last->run);
}

}  // namespace akin::tidy
