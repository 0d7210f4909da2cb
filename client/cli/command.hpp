#pragma once

#include <algorithm>
#include <memory>

#include "client/text/syntax.hpp"

namespace akin::cli {

/// As grep's.
enum class Exit { kDone = 0, kNothingFound = 1, kError = 2 };

class Command {
 public:
  virtual ~Command() = default;

  /// The parameters' targets are members of this object.
  virtual Syntax syntax() = 0;

  /// Once the targets are filled. Throws Error.
  virtual Exit run() = 0;
};

struct CommandEntry {
  int place;
  const char* name;
  const char* summary;
  std::unique_ptr<Command> (*make)();
};

/// By their place in --help.
inline std::vector<CommandEntry>& commands() {
  static std::vector<CommandEntry> entries;
  return entries;
}

/// Defining one in a file of commands/ adds the command. Places go in tens, to leave room.
template <typename C>
struct Registration {
  Registration(int place, const char* name, const char* summary) noexcept {
    const auto make = []() -> std::unique_ptr<Command> { return std::make_unique<C>(); };
    commands().insert(std::ranges::upper_bound(commands(), place, {}, &CommandEntry::place),
                      {place, name, summary, make});
  }
};

}  // namespace akin::cli
