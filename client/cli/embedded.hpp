#pragma once

#include <string_view>

namespace akin::cli {

/// The text of a file that CMakeLists.txt builds into the program, by its name without the folder.
std::string_view embedded(std::string_view name);

}  // namespace akin::cli
