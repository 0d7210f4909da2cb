#include <unistd.h>

#include <algorithm>
#include <exception>
#include <span>

#include "akin/protocol.hpp"
#include "client/cli/command.hpp"
#include "client/cli/help.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/cli/parse.hpp"

namespace akin::cli {
namespace {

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
  if (wants_help || !parse(syntax, arguments)) {
    print(help(name, syntax));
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
