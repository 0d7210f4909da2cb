#pragma once

#include <string>
#include <vector>

#include "akin/protocol.hpp"

/// What the command line, the page and the window say about keeping a file. None of it is
/// printable() yet.
namespace akin {

/// Of a file in a Group.
inline bool is_first(const Match& file) {
  return !file.redundant.has_value();
}

inline bool is_redundant(const Match& file) {
  return file.redundant.value_or(false);
}

/// "keep", "can go", "backup", "stays" or "review". Under Dupes::against, the first file is one
/// that you "have".
const char* advice_word(const Match& file, const Dupes& request);

/// Why a file after the first is not redundant: "has its own: crop, caption", or else what is in
/// doubt.
std::string has_phrase(const Match& file);

/// How a frame of a series stands to the first: "best", "about as good", "blurred, darker".
std::string frame_phrase(const Match& frame);

/// "damaged: it is cut short", or empty.
std::string damage_phrase(const Match& file);

/// A phrase for any damage, one for a drive that is offline, and one for each other name.
std::vector<std::string> notes_on(const Match& file);

/// The same, with why the file is first or what it holds, before the names.
std::vector<std::string> notes_on(const Match& file, const Group& group);

/// How the files after the first divide, in one group or in many.
struct Tally {
  std::uint64_t going = 0;
  /// These two are redundant too, but tidying leaves them, so they are not `reclaimable`.
  std::uint64_t backups = 0;
  std::uint64_t staying = 0;
  std::uint64_t to_review = 0;
  std::uint64_t reclaimable = 0;

  void add(const Group& group);
  /// "2 files can go (1.2 MB to reclaim), 1 to review, 3 backups".
  std::string phrase() const;
};

/// The phrase of a Tally of one group.
std::string tally_phrase(const Group& group);

}  // namespace akin
