#pragma once

#include <string>
#include <string_view>

namespace akin::cli {

inline constexpr std::string_view kNoThunarActions =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<actions>\n</actions>\n";

/// Thunar's uca.xml with `actions` in place of any that akin put there before. Every other byte
/// stays as it is. Throws Error if the text is no such list.
std::string with_thunar_actions(std::string_view list, std::string_view actions);

}  // namespace akin::cli
