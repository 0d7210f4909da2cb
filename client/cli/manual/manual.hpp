#pragma once

#include <string>
#include <string_view>

/// Texts made from the commands' own Syntax when akin is built, so that they cannot fall behind.
namespace akin::cli {

/// Those of the registered commands, in roff.
std::string command_sections(std::string_view program);

std::string manual_page();
std::string bash_completion();
std::string zsh_completion();
std::string fish_completion();

}  // namespace akin::cli
