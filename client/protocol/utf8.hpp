#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace akin {

/// Takes one character off the front of `text`, which is not empty. Where that is no well-formed
/// UTF-8, takes one byte and returns nothing.
std::optional<char32_t> take_character(std::string_view& text);

bool is_utf8(std::string_view text);

/// With U+FFFD in place of each byte that is no part of a character.
std::string to_utf8(std::string_view text);

}  // namespace akin
