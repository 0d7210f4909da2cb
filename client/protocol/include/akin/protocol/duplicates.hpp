#pragma once

#include "akin/protocol/basics.hpp"

#pragma GCC visibility push(default)

/// Groups of files that hold one picture, or shots of one moment.
namespace akin {

/// It lies in a folder to keep, or a program's bundle. It is not redundant, and `has` says so too.
inline constexpr std::string_view kStaysProtected = "protected";
/// A Keep request named it, or a companion of it. Likewise.
inline constexpr std::string_view kStaysKept = "kept";
/// It is redundant only by a file on another drive or share.
inline constexpr std::string_view kStaysBackup = "backup";
/// It is redundant, but its folder is the one to stay whole. The identical file that comes before
/// it does so only by its companions.
inline constexpr std::string_view kStaysWhole = "whole";
/// It is redundant, but has a hard link elsewhere, so moving it would free nothing.
inline constexpr std::string_view kStaysLinked = "linked";

/// Files that are tidied into a folder go below one of this name, which no crawl enters. Otherwise
/// a file that is about to be deleted could later be kept in place of the one that stayed.
inline constexpr std::string_view kTidiedFolder = "akin-tidied";

struct Group {
  /// The file best kept comes first; the others' relations and differences are to it.
  std::vector<Match> files;
  /// The bytes that deleting the redundant files would free.
  std::uint64_t reclaimable = 0;
  /// Why the first file is first, in plain words.
  std::string why = {};
  /// Only for a series: "burst", "repeated shots", "bracket" or "focus stack".
  std::string kind = {};
  AKIN_FIELDS(files, reclaimable, why, kind);
  static constexpr std::array<std::string_view, 1> kAbsentIfEmpty = {"kind"};
};

struct DupesSummary {
  std::uint64_t groups = 0;
  std::uint64_t reclaimable = 0;
  /// These three as in an Answer.
  std::uint64_t pending = 0;
  std::vector<Path> borrowed;
  std::vector<Path> offline = {};
  /// The folders that were protected, by the request and by the settings.
  std::vector<Path> keep = {};
  /// Files within the searched folders that could not be read.
  std::uint64_t skipped = 0;
  AKIN_FIELDS(groups, reclaimable, pending, borrowed, offline, keep, skipped);
};

struct Dupes {
  static constexpr const char* kOp = "dupes";
  using Item = Group;
  using Result = DupesSummary;

  /// Empty for every watched folder.
  std::vector<Path> folders;
  /// Only files that a file in this folder makes redundant; each group starts with the one there.
  std::optional<Path> against;
  bool identical = false;
  /// Only with `against`: every file that has a copy or a link there, redundant or not.
  bool any = false;
  /// These are searched too. Their files are never redundant, and come first among equals. Their
  /// copies on other drives are no backups, unless they are a mere part of a searched folder.
  std::vector<Path> keep = {};
  AKIN_FIELDS(folders, against, identical, any, keep);
};

/// Decides that files stay. They are never redundant, and a group of nothing else is left out.
struct Keep {
  static constexpr const char* kOp = "keep";
  using Result = Done;

  std::vector<Path> files;
  /// Takes the decisions back instead.
  bool forget = false;
  AKIN_FIELDS(files, forget);
};

struct KeptFile {
  /// Where it is now, or else where it was when it was decided on.
  Path path;
  /// False if it has been deleted or moved out of the index, or its drive is unplugged.
  bool found = false;
  AKIN_FIELDS(path, found);
};

/// Lists the files of all Keep requests, by path.
struct Kept {
  static constexpr const char* kOp = "kept";
  using Item = KeptFile;
  using Result = Done;
};

/// Groups the shots of one moment, with one file for each frame and the best frame first. The
/// others are "similar" and never redundant. Their `score` is their merit against the first's, and
/// their `differences` say how they fall short: "less sharp", "blurred", "other focus", "darker",
/// "brighter".
struct Series {
  static constexpr const char* kOp = "series";
  using Item = Group;
  using Result = DupesSummary;

  /// Empty for every watched folder.
  std::vector<Path> folders;
  AKIN_FIELDS(folders);
};

}  // namespace akin

#pragma GCC visibility pop
