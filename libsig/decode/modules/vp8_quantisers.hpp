#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "libsig/image/picture.hpp"

namespace sig::vp8 {

inline constexpr std::uint32_t kMacroblock = 16;

struct Quantisers {
  /// For each macroblock, row by row: an index into the table of steps.
  std::vector<std::uint8_t> indices;
  /// What chroma adds to that index, at most.
  int chroma_offset = 0;
};

/// Reads the first partition of a key frame (RFC 6386, sections 9 and 11), since libwebp does not
/// give out its quantisers. Any bytes are safe.
Quantisers quantisers_of(std::span<const std::uint8_t> frame, Size size);

}  // namespace sig::vp8
