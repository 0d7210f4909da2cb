#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace akin::cli {

/// Becomes akin-window, with these arguments. Throws Error if it is not installed.
[[noreturn]] void run_window(std::vector<std::string> arguments);

/// The same, to show the answer to a request.
[[noreturn]] void open_window(std::string_view request_line);

}  // namespace akin::cli
