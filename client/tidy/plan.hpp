#pragma once

#include <string>
#include <vector>

#include "client/tidy/choice.hpp"
#include "client/tidy/disk_checks.hpp"

namespace akin::tidy {

/// A file that is to be moved.
struct Item {
  KnownFile file;
  /// The files that must outlive the move. The first stays in its place. There is none only for a
  /// companion of a picture that is not redundant.
  std::vector<KnownFile> stand_ins;
  /// Whether the first of those is proved to hold all that it does.
  bool is_redundant = false;

  /// Whether it goes only because its picture does.
  bool is_companion() const { return file.content.empty(); }
};

/// Files of one folder that move together or not at all: a picture with its companions, and any
/// other picture that shares those.
struct Step {
  /// The pictures come first.
  std::vector<Item> items;
  /// Their companions that stay, because they also belong to a file that does.
  std::vector<std::string> shared;
};

/// A file that is not moved, or not put back.
struct Problem {
  Path path;
  /// Such as "its folder is read-only". Many files may have the same.
  std::string reason;
  /// False if it stays only for the sake of a file that belongs with it.
  bool is_failure = true;
};

struct Plan {
  /// By path.
  std::vector<Step> steps;
  /// Unwanted files that must stay.
  std::vector<Problem> left;
};

/// Give it every group, also those with nothing unwanted: what they keep goes as no picture's
/// companion. It lists the folders of the unwanted files, reads no file and changes nothing.
Plan make_plan(const std::vector<Choice>& choices);

}  // namespace akin::tidy
