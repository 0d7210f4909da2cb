#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "akin/protocol.hpp"
#include "client/lib/descriptor.hpp"

/// All of these throw Error.
namespace akin::cli {

/// `name` is for the message.
void write_all(const Descriptor& file, std::string_view content, const std::string& name);

/// Nothing if there is no such file.
std::optional<std::string> read_file(const Path& path);

/// In one step, making folders as needed. Follows a symbolic link, and keeps the mode of a file
/// that is there already.
void replace_file(const Path& path, std::string_view content, std::filesystem::perms mode);

/// Editors on Windows put one at the start of UTF-8 text.
std::string_view without_byte_order_mark(std::string_view text);

}  // namespace akin::cli
