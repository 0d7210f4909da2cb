#pragma once

#include <string_view>

namespace akind {

/// Whether a file's name has a number and no word that a person chose, as "IMG_2040 - Copy.jpg" and
/// "scan01.jpg" have. What is in brackets does not count, so a copy is judged as its source is.
bool is_counter_name(std::string_view name);

}  // namespace akind
