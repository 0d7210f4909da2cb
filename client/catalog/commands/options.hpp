#pragma once

#include <cstdlib>
#include <optional>
#include <string>

#include "client/text/file_uri.hpp"
#include "client/text/phrases.hpp"
#include "client/text/syntax.hpp"

namespace akin::catalog {

/// What every command takes.
class CommonOptions {
 public:
  std::vector<Parameter> parameters() {
    return {{"--database", &database_, "URL", "As libpq takes it; else $AKIN_DATABASE"},
            {"--host", &host_, "NAME", "This machine's name; else $AKIN_HOST, or its host name"}};
  }

  /// If it is empty, libpq goes by its own variables.
  std::string database() const { return database_.value_or(variable("AKIN_DATABASE")); }

  std::string host() const {
    const std::string set = variable("AKIN_HOST");
    std::string name = host_.value_or(set.empty() ? host_name() : set);
    // It is printed before a colon and a path, and may end up in a command.
    constexpr std::size_t kLongestName = 253;
    if (name.empty() || name.size() > kLongestName || name.starts_with('-') ||
        name.find_first_of(":/ ") != std::string::npos || printable(name) != name) {
      throw Error(ErrorCode::kBadRequest,
                  "'" + name + "' will not do as a host's name; give one such as nas with --host");
    }
    return name;
  }

 private:
  static std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
  }

  std::optional<std::string> database_;
  std::optional<std::string> host_;
};

}  // namespace akin::catalog
