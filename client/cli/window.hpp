#pragma once

#include <string>
#include <vector>

namespace akin::cli {

/// Becomes akin-window, which takes over the standard streams. Throws Error if it is not installed.
[[noreturn]] void open_window(std::vector<std::string> options,
                              const std::vector<std::string>& operands);

}  // namespace akin::cli
