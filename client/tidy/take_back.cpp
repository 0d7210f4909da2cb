#include "client/tidy/take_back.hpp"

#include <unistd.h>

#include "client/tidy/destinations.hpp"
#include "client/tidy/file_move.hpp"
#include "client/tidy/trash.hpp"

namespace akin::tidy {
namespace {

bool is_link(const Path& path) {
  std::error_code missing;
  return is_symlink(path, missing);
}

/// Whether `path` has the file that was moved. Another drive may have rounded its date.
bool holds(const Path& path, const Move& move) {
  const std::optional<Stamp> stamp = stamp_of(path);
  return stamp && stamp->size == move.size &&
         (move.is_companion() || stamp->modified == move.modified ||
          content_of({path, move.size}) == move.content);
}

/// Once a trash has been emptied, its names go to other files. A note may be empty after a kill.
bool is_anothers_name(const Move& move, const RunStart& run) {
  const std::string note = run.folder ? "" : read_note(move.to);
  const std::string own = note_text(move.from, move.to, run.date);
  // The date is empty where the log's first line is damaged.
  return !note.empty() && !note.starts_with(own.substr(0, own.size() - 1));
}

void require_drive(const Path& drive, bool is_mounted) {
  if (!is_mounted) {
    throw Error(ErrorCode::kNotFound, "the drive that was at " + drive.native() + " is not there");
  }
}

Outcome explain_absence(const Move& move) {
  if (holds(move.from, move)) {
    return Outcome::kWasBack;
  }
  // Another card may be in the same slot.
  require_drive(move.to_drive, drive_of(move.to_drive) == move.to_drive &&
                                   (is_taken(move.to.parent_path()) ||
                                    is_taken(move.instead.value_or(move.from.parent_path()))));
  return Outcome::kGone;
}

/// Both names are in use. A move between drives that was killed leaves the file under both.
Outcome settle_taken_name(const Move& move, const RunStart& run) {
  const std::optional<Stamp> here = stamp_of(move.from);
  const std::optional<Stamp> there = stamp_of(move.to);
  std::error_code ignored;
  const bool are_equal_links = is_link(move.from) && is_link(move.to) &&
                               read_symlink(move.from, ignored) == read_symlink(move.to, ignored);
  if (!are_equal_links && (is_link(move.from) || !have_equal_bytes(move.from, move.to))) {
    throw Error(ErrorCode::kFailed, "another file has its name now");
  }
  // Two names of one file have one change time.
  const bool are_two = are_equal_links || (here && there && here->changed != there->changed);
  if (are_two && run.folder && move.from_drive != move.to_drive) {
    unlink(move.to.c_str());
  }
  return Outcome::kWasBack;
}

Outcome bring_back(const Move& move, const RunStart& run) {
  if (!is_taken(move.to) || is_anothers_name(move, run)) {
    return explain_absence(move);
  }
  // A relative link leads nowhere from where it was moved to.
  if (!is_link(move.to) && !holds(move.to, move)) {
    throw Error(ErrorCode::kFailed, "it has been changed since it was moved");
  }
  if (is_taken(move.from)) {
    return settle_taken_name(move, run);
  }
  require_drive(move.from_drive,
                move.from_drive == move.to_drive || drive_of(move.from_drive) == move.from_drive);
  move_file(move.to, move.from, Properties{move.modified, move.mode});
  return Outcome::kRestored;
}

std::optional<std::vector<Move>> end_last_run(const UndoLock& lock) {
  const std::vector<Path> logs = undo_logs();
  const Run run = logs.empty() ? Run() : read_run(logs.back());
  if (logs.empty() || run.has_ended) {
    return std::nullopt;
  }

  std::vector<Move> taken_back;
  std::vector<std::uint32_t> stuck;
  for (const auto& [id, move] : run.moves) {
    try {
      if (!run.confirmed.contains(id) && take_back(move, run.start) == Outcome::kRestored) {
        taken_back.push_back(move);
      }
    } catch (const Error&) {
      stuck.push_back(id);
    }
  }

  UndoLog log(lock, logs.back());
  if (!stuck.empty()) {
    log.confirm(stuck);
  }
  log.end();
  return taken_back;
}

}  // namespace

Outcome take_back(const Move& move, const RunStart& run) {
  if (run.folder) {
    remove_draft(move.from);
    remove_draft(move.to);
  }
  const Outcome outcome = bring_back(move, run);

  if (run.folder) {
    remove_empty_folders(move.to.parent_path(), *run.folder);
  } else if (!is_taken(move.to) && !is_anothers_name(move, run)) {
    unlink(note_path(move.to).c_str());
  }
  return outcome;
}

void end_killed_run(const Observer& observer) {
  lock_and_recover(observer);
}

std::optional<RecoveredLock> lock_and_recover(const Observer& observer) {
  std::optional<UndoLock> lock = UndoLock::take([&] {
    observer.on_progress({"waiting", 0, 0});
    return !observer.should_stop();
  });
  if (!lock) {
    return std::nullopt;
  }
  std::optional<std::vector<Move>> taken_back = end_last_run(*lock);
  return RecoveredLock{std::move(*lock), std::move(taken_back)};
}

}  // namespace akin::tidy
