#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

/// The folders of the XDG Base Directory specification.
namespace akin::xdg {

/// The variable's value, unless it is unset or relative: the specification says to ignore those.
std::optional<std::filesystem::path> folder_from(const char* variable);

/// Throws Error if the user has none.
std::filesystem::path home();

std::filesystem::path config_home();
std::filesystem::path data_home();

/// The system's folders, with colons between them.
std::string_view config_dirs();
std::string_view data_dirs();

}  // namespace akin::xdg
