#pragma once

#include <cstddef>
#include <cstdint>

namespace sig {

/// unfilter() reads and writes this many bytes past the ends of its rows.
inline constexpr std::size_t kFilterSlack = 64;

/// Undoes the filter of one row of a PNG file. `filtered` is the filter's number and then `count`
/// bytes; `step` is the bytes in a pixel, at least one. False if there is no such filter.
bool unfilter(const std::uint8_t* filtered, const std::uint8_t* above, std::size_t count,
              std::size_t step, std::uint8_t* row);

}  // namespace sig
