#pragma once

#include <string_view>

namespace akind {

/// Whether a camera, a scanner or a program named the file, as "IMG_2040.jpg", "scan01.jpg" and
/// "download.jpg". Whatever a copy adds to such a name, it stays one.
bool is_automatic_name(std::string_view name);

}  // namespace akind
