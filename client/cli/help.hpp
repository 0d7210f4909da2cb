#pragma once

#include <string>

#include "client/cli/command.hpp"

namespace akin::cli {

std::string overview();
std::string help(const std::string& command, const Syntax& syntax);

/// "-n, --count COUNT".
std::string spelling(const Parameter& parameter);

}  // namespace akin::cli
