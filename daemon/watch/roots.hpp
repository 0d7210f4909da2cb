#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "daemon/watch/exclusions.hpp"

namespace akind {

struct Root {
  /// For a borrowed folder, when a command last named it, in seconds since 1970. 0 if watched.
  std::int64_t last_used = 0;

  bool operator==(const Root&) const = default;
  bool is_borrowed() const { return last_used != 0; }
};

/// How long a borrowed folder is kept after a command has last named it.
inline constexpr std::int64_t kBorrowedSeconds = 24 * 3600;

/// The folders that were named to akin. This list is the user's, and outlives the index.
struct Roots {
  /// Reads what serialize() wrote. Throws, naming the line, if it cannot.
  static Roots parse(const std::string& text);
  std::string serialize() const;

  bool operator==(const Roots&) const = default;

  /// The root whose crawl reaches `path`, a watched one if any does; else null.
  const Root* covering(std::string_view path, const Exclusions& exclusions) const;
  bool watches(std::string_view path, const Exclusions& exclusions) const;

  std::vector<std::string> paths() const;

  /// Adds or replaces a root, and drops the borrowed ones that it makes needless.
  void add(const std::string& path, Root root, const Exclusions& exclusions);

  /// Makes sure that a root covers `path` from `now` on for a day, and says whether it is a new
  /// one.
  bool borrow(const std::string& path, std::int64_t now, const Exclusions& exclusions);
  /// Drops the borrowed roots whose day is over or that are not `is_there`, and says whether any.
  bool expire(std::int64_t now, const std::function<bool(const std::string&)>& is_there);
  std::optional<std::int64_t> next_expiry() const;

  std::map<std::string, Root, std::less<>> by_path;
  /// Whether the file says that its index has, or had, imported rows. Only one that was written
  /// beside an index of format 1 does, and serialize() does not repeat it.
  bool names_imports = false;
};

}  // namespace akind
