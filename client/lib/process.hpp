#pragma once

#include <string>
#include <vector>

#include "client/protocol/file_descriptor.hpp"

namespace akin {

/// A program that runs, and has yet to be waited for.
struct Child {
  pid_t id = 0;
  FileDescriptor output;
};

/// Starts a program without input or a shell. `stream` is STDOUT_FILENO or STDERR_FILENO, and leads
/// to `output`; standard output goes nowhere else. A bare name is looked up in PATH. Throws Error.
Child start_program(std::vector<std::string> command, int stream);

struct Outcome {
  bool succeeded = false;
  /// What the program wrote to standard error, or why it could not be run. No final newline.
  std::string error_output;
};

/// Runs a program to its end, without input or output.
Outcome run_program(std::vector<std::string> command);

}  // namespace akin
