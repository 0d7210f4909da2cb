#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "akin/client.hpp"

/// The card check: what a library lacks of the files below some folders, and copying that. Link
/// akin-missing. Both functions block, call `on_progress` on their own thread many times a second,
/// and throw Error: kCancelled once `stop` is requested.
namespace akin::tidy {

/// kAbsent: the library has nothing like it.
/// kWorse: it has the picture, in a form that is not proved to hold all that this file does.
/// kHidden: it has the bytes or the picture only in a trash or another hidden place.
/// kSameFile: what it seems to have is, or may be, this very file under another name.
/// kLink: a symbolic link to a folder or to nothing, which the library lacks.
/// kUnreadable: a file or a whole folder that could not be read.
/// kChanged: it came or changed during the check.
AKIN_ENUM(Lack, kAbsent, kWorse, kHidden, kSameFile, kLink, kUnreadable, kChanged);

struct MissingFile {
  Path path;
  std::uint64_t size = 0;
  Lack reason = Lack::kAbsent;
  /// With kWorse, kHidden and kSameFile, the library's file.
  std::optional<Path> have = {};
  /// With kWorse, what this file holds that `have` lacks, as in Match::has.
  std::vector<std::string> has = {};
  /// Why it could not be read, or copied.
  std::string error = {};
  /// After copy_missing(), its verified copy, and whether that was there before.
  std::optional<Path> copy = {};
  std::optional<bool> existed = {};
  /// For a companion whose pictures are not missing, the copies of those that were put beside it.
  std::vector<Path> beside = {};
  AKIN_FIELDS(path, size, reason, have, has, error, copy, existed, beside);
  static constexpr std::array<std::string_view, 3> kAbsentIfEmpty = {"has", "error", "beside"};
};

namespace card {
struct Listing;
}

struct CardReport {
  /// By path.
  std::vector<MissingFile> missing;
  /// All files of the sources, and those of them that the library has only as a better picture.
  std::uint64_t files = 0;
  std::uint64_t redundant = 0;
  /// Sources with no file below them, as the mount point of an absent card has.
  std::vector<Path> empty;
  /// Parts of the library that were not searched, so that too much may be listed.
  std::vector<Path> offline;
  std::shared_ptr<const card::Listing> listing;
  /// Canonical.
  Path library;

  /// Whether deleting the sources loses nothing: each file is in the library, or has its `copy`.
  bool can_wipe() const;
};

/// Stages of Progress. These count bytes; "listing" counts files and has no total. The stages of
/// Dupes occur too.
inline constexpr std::string_view kReading = "reading";
inline constexpr std::string_view kCopying = "copying";

/// `sources` are folders or files. Changes neither them nor the library. Refuses a library that is
/// offline, or lies within a source.
CardReport find_missing(const std::vector<Path>& sources, const Path& library,
                        const OnProgress& on_progress = {}, const std::stop_token& stop = {});

/// Copies the files of `report.missing`, from which the caller may have removed some, to their
/// places below `destination`. Each gets its `copy` or its `error`, also up to a cancellation; one
/// that cannot be copied does not stop the rest. Files that have changed meanwhile are added.
void copy_missing(CardReport& report, const Path& destination, const OnProgress& on_progress = {},
                  const std::stop_token& stop = {});

/// "absent", "worse form", "unreadable" and so on.
const char* lack_word(Lack reason);

/// What else there is to say: the library's file, an error, the copy. Not printable() yet.
std::vector<std::string> notes_on(const MissingFile& file);

/// "3 of 2,000 files are missing (12.5 MB)", or how many were copied.
std::string summary_phrase(const CardReport& report);

}  // namespace akin::tidy
