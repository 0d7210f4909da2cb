#pragma once

#include <string_view>

namespace akin::cli {

/// One that is made of the registered commands.
struct Program {
  const char* name;
  const char* version;
  /// Completes a sentence that starts with the name.
  std::string_view purpose;
  /// Indented lines, for --help.
  std::string_view first_steps;
};

/// Runs the command that the arguments name, and gives the exit status. Does not throw.
int run_program(const Program& program, int argc, char** argv);

}  // namespace akin::cli
