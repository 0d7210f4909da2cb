#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "akin/protocol.hpp"
#include "client/protocol/file_descriptor.hpp"

/// A write-ahead log for each run, in the folder `undo` beside the index. All of a run's moves are
/// on the disk before the first is made. docs/index-format.md has the form.
namespace akin::tidy {

struct Move {
  std::uint32_t id = 0;
  /// The id of the first move of its Step.
  std::uint32_t step = 0;
  Path from;
  Path to;
  /// The drive_of() each, which tells an unplugged drive from a file that has gone.
  Path from_drive;
  Path to_drive;
  /// As in a KnownFile.
  std::uint64_t size = 0;
  std::int64_t modified = 0;
  std::string content;
  /// Its permissions.
  std::uint32_t mode = S_IRUSR | S_IWUSR;
  /// The file that stays in its place.
  std::optional<Path> instead;
  AKIN_FIELDS(id, step, from, to, from_drive, to_drive, size, modified, content, mode, instead);

  bool is_companion() const { return content.empty(); }
};

struct RunStart {
  static constexpr std::uint32_t kVersion = 1;

  std::uint32_t version = kVersion;
  /// The local time, as the notes in the trash have it: "2027-01-02T18:30:00".
  std::string date;
  /// What the files went below. Nothing for the trash.
  std::optional<Path> folder;
  AKIN_FIELDS(version, date, folder);
};

/// What a log says.
struct Run {
  /// The files that are known to have been moved, and have not been put back.
  std::vector<Move> away() const;

  RunStart start;
  /// By id: the moves that were planned, without those that are settled.
  std::map<std::uint32_t, Move> moves;
  /// Those that were made, and found to have harmed no file that stays.
  std::set<std::uint32_t> confirmed;
  /// Until then, any other move may have been made too.
  bool has_ended = false;
};

/// Passes over each line that is damaged. Throws Error if a later release has written it.
Run parse_run(std::string_view text);

/// The logs, oldest first.
std::vector<Path> undo_logs();

/// Throws Error.
Run read_run(const Path& log);

/// Whoever holds one is the only one to move files and to write logs.
class UndoLock {
 public:
  /// Until it is free, asks ten times a second whether to wait on. Throws Error.
  static std::optional<UndoLock> take(const std::function<bool()>& keeps_waiting);

 private:
  UndoLock() = default;

  FileDescriptor file_;
};

/// Adds to a log. Throws Error.
class UndoLog {
 public:
  /// Starts the newest one. It appears whole, or not at all.
  UndoLog(const UndoLock& lock, const RunStart& start, std::span<const Move> moves);
  UndoLog(const UndoLock& lock, Path path);

  void confirm(std::vector<std::uint32_t> moves);
  /// These are back, or beyond recall. It does not throw, as the files themselves tell that too.
  void settle(std::vector<std::uint32_t> moves);
  /// Does not throw either: a log that has not ended is ended by the next run.
  void end();
  void remove();

 private:
  bool append(const std::string& line);

  Path path_;
  FileDescriptor file_;
  /// Whether the last line may have been cut short.
  bool is_torn_ = true;
};

}  // namespace akin::tidy
