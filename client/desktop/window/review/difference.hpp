#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace akin::window {

/// How many pixels two aligned views both show, how many of those differ, and how many only one
/// shows.
struct DifferenceCount {
  std::size_t shared = 0;
  std::size_t differing = 0;
  std::size_t unshared = 0;
};

/// Turns `first` into a dim grey picture that glows where `second` differs from it, and is tinted
/// where only one of them shows anything. Both are rows of `width` pixels in cairo's ARGB32. What a
/// shift by one pixel explains is no difference, so resampling does not make every edge glow.
DifferenceCount paint_difference(std::span<std::uint32_t> first,
                                 std::span<const std::uint32_t> second, std::size_t width);

}  // namespace akin::window
