#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "libsig/decode/area_taps.hpp"
#include "libsig/decode/ycbcr.hpp"

// The vector loops that every decoded row passes through.

namespace sig {

/// filter_across() reads and writes this many floats past the ends of its rows.
inline constexpr std::size_t kRowSlack = 4;

/// Adds `weight` times each sample to its sum.
void add_weighted(std::span<const std::uint8_t> samples, float weight, float* sums);

/// Applies `taps` to a row of pixels with one to four channels.
void filter_across(const float* row, const AreaTaps& taps, std::uint32_t channels, float* result);

/// Rounds to nearest, and clamps.
void round_to_bytes(std::span<const float> values, std::uint8_t* result);

/// Lays pixels of one or three `colors` and then alpha on white, which leaves the colours.
void flatten_on_white(std::span<const std::uint8_t> samples, std::uint32_t colors,
                      std::uint8_t* result);

/// Joins three planes of equal size into RGB pixels.
std::vector<std::uint8_t> ycbcr_to_rgb(std::span<const std::uint8_t> luma,
                                       std::span<const std::uint8_t> blue,
                                       std::span<const std::uint8_t> red,
                                       const YcbcrCoding& coding);

}  // namespace sig
