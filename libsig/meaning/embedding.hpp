#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace sig {

inline constexpr std::size_t kMeaningDimensions = 768;

/// What a picture shows or a text says: the network's own unit vector, with no mean subtracted.
/// A narrower network leaves the last dimensions zero.
using Meaning = std::array<float, kMeaningDimensions>;

/// The side of the square picture that the network sees.
inline constexpr std::uint32_t kMeaningSide = 224;

}  // namespace sig
