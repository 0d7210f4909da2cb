#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "libsig/codes/direction.hpp"
#include "libsig/image/picture.hpp"

namespace sig {

enum class Family : std::uint8_t { kColor, kTexture, kShape };
inline constexpr std::array kFamilies{Family::kColor, Family::kTexture, Family::kShape};

/// Thirty-two named yes/no properties for each Family.
using Properties = std::array<std::uint32_t, kFamilies.size()>;

/// The features of a picture, reduced. Training reads it and never changes it.
using Descriptor = Direction;

/// What a picture looks like. Any bit pattern is safe to use.
struct Appearance {
  Properties properties{};
  Descriptor descriptor{};
};

/// `square` is kSide by kSide; `full_size` is the shape that it was squeezed from.
Appearance describe(const Picture& square, Size full_size);

/// Changes whenever describe() may give another result for the same picture.
std::uint64_t appearance_version();

/// The property that a set bit stands for, in words: "is mostly green".
std::string_view property_name(Family family, int bit);

}  // namespace sig
