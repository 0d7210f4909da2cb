#pragma once

#include <string_view>

namespace akin {

/// The text of a file that akin_embed() has built into the program, by its name without the folder.
std::string_view embedded(std::string_view name);

}  // namespace akin
