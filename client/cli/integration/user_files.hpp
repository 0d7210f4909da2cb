#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "akin/protocol.hpp"

/// Files that `akin integrate` keeps in the user's folders. Each says so in its last line, and no
/// file without that line is ever changed. Both steps print what they did, and throw Error.
namespace akin::cli {

/// An embedded file, with the paths of this installation's programs filled in.
std::string filled_in(std::string_view name);

void add_user_file(const Path& path, std::string content, bool is_executable = false);
void remove_user_file(const Path& path);

/// The first file with this relative name in the folders of a variable such as XDG_DATA_DIRS.
std::optional<std::string> read_system_file(const char* variable, const char* fallback,
                                            const Path& name);

}  // namespace akin::cli
