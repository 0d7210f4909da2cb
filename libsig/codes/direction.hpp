#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace sig {

inline constexpr std::size_t kDimensions = 256;

/// A vector of length kDirectionLength, a byte for each dimension.
using Direction = std::array<std::int8_t, kDimensions>;

/// A typical element is then 32, so that few reach the limit of a byte.
inline constexpr float kDirectionLength = 512;

/// `vector` brought to kDirectionLength, each element clipped to a byte. All zeros if it has no
/// finite length.
Direction to_direction(const std::array<float, kDimensions>& vector);

/// The cosine of the angle between two directions, given their dot product.
inline float cosine_of(std::int32_t product) {
  return std::clamp(product / (kDirectionLength * kDirectionLength), -1.0F, 1.0F);
}

/// As dot_products() takes it.
std::array<std::int16_t, kDimensions> widened(const Direction& direction);

}  // namespace sig
