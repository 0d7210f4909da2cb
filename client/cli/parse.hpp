#pragma once

#include <span>
#include <string>

#include "client/cli/command.hpp"

namespace akin::cli {

/// Fills the syntax's targets from the arguments that follow the command's name. Returns false if
/// they ask for help instead. Throws Error.
bool parse(const std::string& command, const Syntax& syntax, std::span<char* const> arguments);

}  // namespace akin::cli
