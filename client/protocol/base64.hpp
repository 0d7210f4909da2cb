#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace akin {

/// Appends the bytes in the standard alphabet of RFC 4648, padded.
void append_base64(std::string& text, std::span<const std::byte> bytes);

/// Nothing unless all of the text is base64. Padding is optional.
std::optional<std::vector<std::byte>> from_base64(std::string_view text);

}  // namespace akin
