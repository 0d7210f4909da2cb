#include "client/cli/program.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <exception>
#include <span>

#include "akin/protocol.hpp"
#include "client/cli/command.hpp"
#include "client/cli/output/terminal.hpp"

namespace akin::cli {
namespace {

std::string overview(const Program& program) {
  std::string text = fmt::format("{0} {1}.\n\nUsage: {0} COMMAND [ARGUMENT]...\n\nCommands:\n",
                                 program.name, program.purpose);
  for (const CommandEntry& entry : commands()) {
    text += fmt::format("  {:<11}{}\n", entry.name, entry.summary);
  }
  return text +
         fmt::format(
             "\nTo start:\n{1}\n"
             "'{0} COMMAND --help' describes a command, and '{0} --version' names the release.\n"
             "Exit status: 0 done, 1 nothing found, 2 error.\n",
             program.name, program.first_steps);
}

Exit dispatch(const Program& program, std::span<char* const> arguments) {
  const std::string first = arguments.empty() ? "" : arguments[0];
  if (first == "--version") {
    print(fmt::format("{} {}\n", program.name, program.version));
    return Exit::kDone;
  }

  const bool wants_help = first == "help" || first == "--help" || first == "-h";
  if (arguments.size() == (wants_help ? 1 : 0)) {
    wants_help ? print(overview(program)) : print_to_stderr(overview(program));
    return wants_help ? Exit::kDone : Exit::kError;
  }

  const std::string name = arguments[wants_help ? 1 : 0];
  const auto entry = std::ranges::find(commands(), name, &CommandEntry::name);
  if (entry == commands().end()) {
    const bool is_file = access(name.c_str(), F_OK) == 0;
    throw Error(ErrorCode::kBadRequest,
                "there is no command '" + name + "'; " +
                    (is_file ? "put one first, such as find"
                             : fmt::format("'{} --help' lists them", program.name)));
  }

  const std::unique_ptr<Command> command = entry->make();
  const Syntax syntax = command->syntax();
  const std::string typed = fmt::format("{} {}", program.name, name);
  if (wants_help || !parse(typed, syntax, arguments)) {
    print(help(typed, syntax));
    return Exit::kDone;
  }
  return command->run();
}

}  // namespace

int run_program(const Program& program, int argc, char** argv) {
  set_program_name(program.name);
  try {
    const Exit status = dispatch(program, {argv + 1, argv + argc});
    flush_output();
    return static_cast<int>(status);
  } catch (const std::exception& error) {
    notify_failure(error.what());
    return static_cast<int>(Exit::kError);
  }
}

}  // namespace akin::cli
