#include "libsig/codes/train/affine_map.hpp"

#include <algorithm>
#include <cmath>

namespace sig {

void AffineMap::store(std::span<std::int8_t> weights, std::span<float> scales,
                      std::span<float> offsets) const {
  const Matrix outputs = axes.transposed();
  for (std::size_t output = 0; output < outputs.rows(); ++output) {
    const auto [lowest, highest] = std::ranges::minmax(outputs[output]);
    scales[output] = std::max({-lowest, highest, 1e-20F}) / INT8_MAX;
    offsets[output] = 0;
    for (std::size_t input = 0; input < outputs.columns(); ++input) {
      const auto weight = std::lround(outputs[output][input] / scales[output]);
      weights[output * outputs.columns() + input] = weight;
      offsets[output] -= weight * scales[output] * origin[0][input];
    }
  }
}

Matrix as_points(std::span<const Direction> directions) {
  Matrix points(directions.size(), kDimensions);
  for (std::size_t row = 0; row < directions.size(); ++row) {
    std::ranges::copy(directions[row], points[row].begin());
  }
  return points;
}

}  // namespace sig
