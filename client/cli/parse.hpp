#pragma once

#include <span>

#include "client/cli/command.hpp"

namespace akin::cli {

/// Fills the syntax's targets from `words`: the command's name, and then its arguments. Returns
/// false if they ask for help instead. Throws Error. Once a process, as getopt keeps state.
bool parse(const Syntax& syntax, std::span<char* const> words);

}  // namespace akin::cli
