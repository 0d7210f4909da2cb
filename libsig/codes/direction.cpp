#include "libsig/codes/direction.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sig {

Direction to_direction(const std::array<float, kDimensions>& vector) {
  const float squares = std::transform_reduce(vector.begin(), vector.end(), vector.begin(), 0.0F);
  Direction direction{};
  if (!std::isnormal(squares)) {
    return direction;
  }
  const float scale = kDirectionLength / std::sqrt(squares);
  std::ranges::transform(vector, direction.begin(), [scale](float value) {
    const std::int16_t rounded = value * scale + std::copysign(0.5F, value);
    return std::clamp<std::int16_t>(rounded, -INT8_MAX, INT8_MAX);
  });
  return direction;
}

std::array<std::int16_t, kDimensions> widened(const Direction& direction) {
  std::array<std::int16_t, kDimensions> wide;
  std::ranges::copy(direction, wide.begin());
  return wide;
}

}  // namespace sig
