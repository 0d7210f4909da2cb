#pragma once

#include <cstddef>
#include <cstdint>

namespace sig {

/// How far unfilter_row() may read past the end of each row, and write past that of its result.
inline constexpr std::size_t kRowSlack = 16;

/// Undoes the filter of a PNG row of `bytes` bytes, whose pixels have three or four each.
/// `filtered` starts with the byte that names the filter. False if that names none.
bool unfilter_row(const std::uint8_t* filtered, const std::uint8_t* above, std::size_t bytes,
                  std::size_t pixel_bytes, std::uint8_t* row);

}  // namespace sig
