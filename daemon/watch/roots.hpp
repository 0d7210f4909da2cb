#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "daemon/watch/exclusions.hpp"

namespace akind {

struct Root {
  /// For a borrowed folder, when a command last named it, in seconds since 1970. 0 if watched.
  std::int64_t last_used = 0;

  bool operator==(const Root&) const = default;
  bool is_borrowed() const { return last_used != 0; }
};

/// Whether the index has imported rows, which no crawl can bring back.
enum class Imports : std::uint8_t { kNone, kHeld, kLost };

/// The folders that were named to akin. This list is the user's, and outlives the index.
struct Roots {
  /// Reads what serialize() wrote. Throws, naming the line, if it cannot.
  static Roots parse(const std::string& text);
  std::string serialize() const;

  bool operator==(const Roots&) const = default;

  /// The root whose crawl reaches `path`, a watched one if any does; else null.
  const Root* covering(std::string_view path, const Exclusions& exclusions) const;
  Root* covering(std::string_view path, const Exclusions& exclusions) {
    return const_cast<Root*>(std::as_const(*this).covering(path, exclusions));
  }

  std::vector<std::string> paths() const;

  /// Adds or replaces a root, and drops the borrowed ones that it makes needless.
  void add(const std::string& path, Root root, const Exclusions& exclusions);

  std::map<std::string, Root, std::less<>> by_path;
  Imports imports = Imports::kNone;
};

}  // namespace akind
