#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "libsig/decode/source.hpp"

// The boxes of the ISO base media format, of which HEIC, AVIF, JPEG XL, CR3 and MP4 are made.

namespace sig {

/// Side by side. A phone writes a few dozen.
inline constexpr std::size_t kMostBoxes = 4096;

/// Some boxes start with a byte of version and three of flags.
inline constexpr std::uint64_t kBoxVersionBytes = 4;

struct Box {
  std::array<std::uint8_t, 4> kind{};
  std::uint64_t kind_offset = 0;
  std::uint64_t content = 0;
  std::uint64_t end = 0;

  std::string_view name() const {
    return {reinterpret_cast<const char*>(kind.data()), kind.size()};
  }
  bool is(std::string_view other) const { return name() == other; }
};

/// As its header states it, be that nonsense. One that states no size reaches to `end`.
Box box_at(Source& source, std::uint64_t start, std::uint64_t end);

/// Up to the first one that does not fit.
std::vector<Box> boxes_between(Source& source, std::uint64_t start, std::uint64_t end);

/// An empty box if there is none.
Box box_named(const std::vector<Box>& boxes, std::string_view name);

}  // namespace sig
