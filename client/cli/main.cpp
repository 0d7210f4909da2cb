#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <exception>
#include <span>

#include "akin/protocol.hpp"
#include "client/cli/command.hpp"
#include "client/cli/output/terminal.hpp"

namespace akin::cli {
namespace {

std::string overview() {
  std::string text =
      "akin finds the pictures that look like a given one.\n\n"
      "Usage: akin COMMAND [ARGUMENT]...\n\nCommands:\n";
  for (const CommandEntry& entry : commands()) {
    text += fmt::format("  {:<11}{}\n", entry.name, entry.summary);
  }
  return text +
         "\nTo start:\n"
         "  akin watch ~/Pictures\n"
         "  akin find photo.jpg\n\n"
         "'akin COMMAND --help' describes a command, and 'akin --version' names the release.\n"
         "Exit status: 0 done, 1 nothing found, 2 error.\n";
}

Exit dispatch(std::span<char* const> arguments) {
  const std::string first = arguments.empty() ? "" : arguments[0];
  if (first == "--version") {
    print("akin " AKIN_VERSION "\n");
    return Exit::kDone;
  }

  const bool wants_help = first == "help" || first == "--help" || first == "-h";
  if (arguments.size() == (wants_help ? 1 : 0)) {
    wants_help ? print(overview()) : print_to_stderr(overview());
    return wants_help ? Exit::kDone : Exit::kError;
  }

  const std::string name = arguments[wants_help ? 1 : 0];
  const auto entry = std::ranges::find(commands(), name, &CommandEntry::name);
  if (entry == commands().end()) {
    const bool is_file = access(name.c_str(), F_OK) == 0;
    throw Error(ErrorCode::kBadRequest, "there is no command '" + name + "'; " +
                                            (is_file ? "put one first, such as find or dupes"
                                                     : "'akin --help' lists them"));
  }

  const std::unique_ptr<Command> command = entry->make();
  const Syntax syntax = command->syntax();
  if (wants_help || !parse("akin " + name, syntax, arguments)) {
    print(help("akin " + name, syntax));
    return Exit::kDone;
  }
  return command->run();
}

}  // namespace
}  // namespace akin::cli

int main(int argc, char** argv) {
  using namespace akin::cli;
  try {
    const Exit status = dispatch({argv + 1, argv + argc});
    flush_output();
    return static_cast<int>(status);
  } catch (const std::exception& error) {
    notify_failure(error.what());
    return static_cast<int>(Exit::kError);
  }
}
