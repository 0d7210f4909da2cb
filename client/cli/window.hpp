#pragma once

#include <string_view>

namespace akin::cli {

/// Becomes akin-window, to show the answer to a request. Throws Error if it is not installed.
[[noreturn]] void open_window(std::string_view request_line);

}  // namespace akin::cli
