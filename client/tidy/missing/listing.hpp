#pragma once

#include <sys/stat.h>

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "client/tidy/missing.hpp"

namespace akin::tidy::card {

/// Passes on progress, and throws once the work is to stop.
struct Monitor {
  const OnProgress& on_progress;
  const std::stop_token& stop;

  void report(std::string_view stage, std::uint64_t done, std::uint64_t total) const;
};

/// Anything in a folder that holds data: no pipe, socket or device.
struct Entry {
  /// A symbolic link to a regular file counts as that file, and any other as kLink.
  enum class Kind { kFile, kLink, kFolder, kUnreadable };

  /// Nothing for what holds no data.
  static std::optional<Entry> at(std::string path);

  std::uint64_t size() const { return kind == Kind::kFile ? status.st_size : 0; }
  std::string_view name() const { return std::string_view(path).substr(path.rfind('/') + 1); }

  std::string path;
  Kind kind = Kind::kUnreadable;
  struct stat status = {};
  bool is_symbolic = false;
  /// It, or a folder on the way from the top, is hidden or a system's own.
  bool is_hidden = false;
  /// The errno of kUnreadable.
  int cause = 0;
  /// Where in `path` the part below the top starts.
  std::size_t relative = 0;
};

/// What a link of kLink says. Empty for any other entry.
Path target_of(const Entry& entry);

/// Whether the file at `other` has every tag, comment and rating that a file manager has given
/// `source`.
bool has_tags_of(const Entry& source, const Path& other);

/// Visits everything below the canonical path `top`, and that itself. Enters a folder if `visit`
/// returns true, and visits it again as kUnreadable if its listing fails.
void walk(const Path& top, const std::function<bool(const Entry&)>& visit);

/// All that deleting the sources would delete.
struct Listing {
  /// Canonical, and none within another.
  std::vector<Path> tops;
  /// Without the folders that could be read, by path.
  std::vector<Entry> entries = {};
  std::vector<std::string> folders = {};
  /// By the path of each companion, those of the pictures in `entries` to which it belongs.
  std::map<std::string, std::vector<std::string>> owners = {};

  /// Throws Error if one of the sources is not there.
  static Listing of(const std::vector<Path>& sources, const Monitor& monitor);

  /// Fills `owners`.
  void find_owners();

  std::span<const std::string> owners_of(const Entry& entry) const;
  const Entry* find(const Path& path) const;
  /// Empty if it lies within none.
  Path top_of(const Path& canonical) const;
  bool contains(const Path& canonical) const { return !top_of(canonical).empty(); }
};

/// Lists the sources again, and reports as kChanged what is new or not as it was.
void add_changes(CardReport& report, const Monitor& monitor);

/// Throws Error.
Path canonical_path(const Path& path);

/// What a file is called while it is being copied, where it must have a name.
inline constexpr std::string_view kInterimName = ".akin-copying";

}  // namespace akin::tidy::card
