#pragma once

#include <string>
#include <vector>

namespace akin {

struct Outcome {
  bool succeeded = false;
  /// What the program wrote to standard error, or why it could not be run. No final newline.
  std::string error_output;
};

/// Runs a program to its end, without input, output or a shell. A bare name is looked up in PATH.
Outcome run_program(std::vector<std::string> command);

}  // namespace akin
