#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "libsig/decode/ycbcr.hpp"

// The vector loops that bring decoded rows to bytes of grey or RGB.

namespace sig {

/// Lays pixels of one or three `colors` and then alpha on white, which leaves the colours.
/// Returns whether any was not opaque.
bool flatten_on_white(std::span<const std::uint8_t> samples, std::uint32_t colors,
                      std::uint8_t* result);

/// Samples of 8 `bits` as they are. Deeper ones, of two bytes each, are rounded into `room`.
const std::uint8_t* as_bytes(const std::uint8_t* samples, std::size_t count, int bits,
                             std::uint8_t* room);

/// From three planes with a sample for each pixel to three others, which may be the same ones.
void ycbcr_to_rgb(const std::array<const std::uint8_t*, 3>& planes, std::size_t pixels,
                  const YcbcrCoding& coding, const std::array<std::uint8_t*, 3>& rgb);

}  // namespace sig
