#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "libsig/decode/ycbcr.hpp"

// The vector loops that bring decoded rows to bytes of grey or RGB.

namespace sig {

/// Lays pixels of one, three or four `colors` and then alpha on white, which leaves the colours.
/// Returns whether any was not opaque.
bool flatten_on_white(std::span<const std::uint8_t> samples, std::uint32_t colors,
                      std::uint8_t* result);

/// From such pixels, 255 less the alpha of each.
void take_transparency(const std::uint8_t* samples, std::uint32_t colors,
                       std::span<std::uint8_t> result);

/// Rounds samples whose white has `white_bits` bits set, and that are no greater. Returns the bits
/// that are set in any of them.
std::uint16_t scale_to_bytes(std::span<const std::uint16_t> samples, int white_bits,
                             std::uint8_t* result);

/// Samples of 8 `bits` as they are. Deeper ones, of two bytes each, are rounded into `room`.
const std::uint8_t* as_bytes(const std::uint8_t* samples, std::size_t count, int bits,
                             std::uint8_t* room);

/// From three planes with a sample for each pixel to three others, which may be the same ones.
void ycbcr_to_rgb(const std::array<const std::uint8_t*, 3>& planes, std::size_t pixels,
                  const YcbcrCoding& coding, const std::array<std::uint8_t*, 3>& rgb);

}  // namespace sig
