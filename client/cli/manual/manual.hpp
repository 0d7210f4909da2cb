#pragma once

#include <string>

/// Texts made from the commands' own Syntax when akin is built, so that they cannot fall behind.
namespace akin::cli {

std::string manual_page();
std::string bash_completion();
std::string zsh_completion();
std::string fish_completion();

}  // namespace akin::cli
