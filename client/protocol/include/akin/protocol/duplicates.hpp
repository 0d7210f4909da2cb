#pragma once

#include "akin/protocol/basics.hpp"

#pragma GCC visibility push(default)

/// Groups of files that hold one picture.
namespace akin {

struct Group {
  /// The file best kept comes first; the others' relations and differences are to it.
  std::vector<Match> files;
  /// The bytes that deleting the redundant files would free.
  std::uint64_t reclaimable = 0;
  /// Why the first file is first, in plain words.
  std::string why = {};
  AKIN_FIELDS(files, reclaimable, why);
};

struct DupesSummary {
  std::uint64_t groups = 0;
  std::uint64_t reclaimable = 0;
  /// These three as in an Answer.
  std::uint64_t pending = 0;
  std::vector<Path> borrowed;
  std::vector<Path> offline = {};
  AKIN_FIELDS(groups, reclaimable, pending, borrowed, offline);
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
  AKIN_FIELDS(folders, against, identical, any);
};

}  // namespace akin

#pragma GCC visibility pop
