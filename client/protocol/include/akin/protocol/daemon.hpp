#pragma once

#include "akin/protocol/basics.hpp"

#pragma GCC visibility push(default)

/// Running the daemon: its folders, its state and its end.
namespace akin {

/// Returns once the folders are recorded, before they are indexed.
struct Watch {
  static constexpr const char* kOp = "watch";
  using Result = Done;

  std::vector<Path> folders;
  AKIN_FIELDS(folders);
};

/// Returns once what the folders held is erased from the index.
struct Unwatch {
  static constexpr const char* kOp = "unwatch";
  using Result = Done;

  std::vector<Path> folders;
  AKIN_FIELDS(folders);
};

/// Returns once every change made before the request is searchable.
struct Wait {
  static constexpr const char* kOp = "wait";
  using Result = Done;

  /// Also waits until the meaning of each picture is known.
  bool all = false;
  AKIN_FIELDS(all);
};

/// With `on`, the daemon takes up the pack at Places::meaning_pack, which `akin meaning on` makes.
/// Without, it returns once the pack and the vectors are erased.
struct Meaning {
  static constexpr const char* kOp = "meaning";
  using Result = Done;

  bool on = true;
  AKIN_FIELDS(on);
};

AKIN_ENUM(FolderState, kWatched, kPolled, kOffline);

struct FolderStatus {
  Path path;
  FolderState state = FolderState::kWatched;
  /// Indexed for a command that named it, not watched.
  bool borrowed = false;
  /// For an offline folder, what it held when it was last there.
  std::uint64_t indexed = 0;
  /// Only for an offline folder: the labels of the drives that it was on, where they have one.
  std::vector<std::string> drives = {};
  AKIN_FIELDS(path, state, borrowed, indexed, drives);
  static constexpr std::array<std::string_view, 1> kAbsentIfEmpty = {"drives"};
};

struct SkippedFile {
  Path path;
  /// One word: "unsupported", "damaged", "too-large", "unreadable", "crashed", "too-slow".
  std::string cause;
  /// Completes a sentence that starts with the file's name.
  std::string reason;
  /// True for a damaged file of which enough could be read to index it.
  bool searchable = false;
  AKIN_FIELDS(path, cause, reason, searchable);
};

struct CauseCount {
  std::string cause;
  std::uint64_t count = 0;
  AKIN_FIELDS(cause, count);
};

/// How far the background pass is that finds out what each picture shows.
struct MeaningStatus {
  /// Pictures that have their vector, and those that are yet to get it.
  std::uint64_t covered = 0;
  std::uint64_t left = 0;
  /// Absent until the pace is known.
  std::optional<std::uint64_t> seconds_left;
  /// Whether the pass has paused, because the machine is on battery.
  bool paused = false;
  AKIN_FIELDS(covered, left, seconds_left, paused);
};

struct DaemonStatus {
  std::int64_t pid = 0;
  std::string version;
  std::uint64_t indexed = 0;
  std::uint64_t pending = 0;
  std::uint64_t skipped = 0;
  /// Files decoded for the index since the daemon started.
  std::uint64_t decoded = 0;
  std::uint64_t index_bytes = 0;
  /// "default" or "trained".
  std::string model;
  std::vector<FolderStatus> folders;
  std::vector<CauseCount> skipped_causes;
  /// What is wrong, each with its cure: a full disk, the watch limit, a rebuilt index.
  std::vector<std::string> problems;
  /// Filled on request.
  std::vector<SkippedFile> skipped_files;
  /// Indexed files that are damaged. `skipped_files` lists them too, as searchable.
  std::uint64_t damaged = 0;
  /// Symbolic links that were passed over: to folders, to nothing, or into what is excluded.
  std::uint64_t links = 0;
  /// Absent while meaning is off.
  std::optional<MeaningStatus> meaning = {};
  AKIN_FIELDS(pid, version, indexed, pending, skipped, decoded, index_bytes, model, folders,
              skipped_causes, problems, skipped_files, damaged, links, meaning);
};

struct Status {
  static constexpr const char* kOp = "status";
  using Result = DaemonStatus;

  bool skipped = false;
  AKIN_FIELDS(skipped);
};

struct CheckReport {
  std::uint64_t rows = 0;
  /// Empty when the index is sound. Otherwise it has been set aside and is being rebuilt.
  std::string damage;
  AKIN_FIELDS(rows, damage);
};

struct Check {
  static constexpr const char* kOp = "check";
  using Result = CheckReport;
};

/// The daemon answers, and keeps the connection open until it exits.
struct Stop {
  static constexpr const char* kOp = "stop";
  using Result = Done;

  /// Another daemon is to follow, so requests under way are told kStopping, and not kStopped.
  bool replace = false;
  AKIN_FIELDS(replace);
};

}  // namespace akin

#pragma GCC visibility pop
