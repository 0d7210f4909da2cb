#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "akin/protocol.hpp"

/// Files that `akin integrate` keeps in the user's folders. Each says so in its last line, and no
/// file without that line is ever changed. Both steps print what they did, and throw Error.
namespace akin::cli {

/// An embedded file, with the paths of this installation's programs filled in.
std::string filled_in(std::string_view name);

void add_user_file(const Path& path, std::string content, bool is_executable = false);
void remove_user_file(const Path& path);

/// The first file with this relative name in a list of folders such as xdg::data_dirs().
std::optional<std::string> read_first(std::string_view folders, const Path& name);

}  // namespace akin::cli
