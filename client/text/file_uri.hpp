#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "akin/protocol.hpp"

namespace akin {

/// With every byte escaped that could mean something in a URI, a page or a terminal.
std::string file_uri(const Path& path, std::string_view host = "");

/// Nothing if the text is no URI. Throws Error for one that names no file on this machine.
std::optional<Path> path_in_uri(std::string_view text);

std::string host_name();

}  // namespace akin
