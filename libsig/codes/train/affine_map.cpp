#include "libsig/codes/train/affine_map.hpp"

#include <algorithm>
#include <cmath>

namespace sig {

void AffineMap::store(std::span<std::int8_t> weights, std::span<float> scales,
                      std::span<float> offsets) const {
  for (Eigen::Index output = 0; output < axes.cols(); ++output) {
    scales[output] = std::max(axes.col(output).cwiseAbs().maxCoeff(), 1e-20F) / INT8_MAX;
    offsets[output] = 0;
    for (Eigen::Index input = 0; input < axes.rows(); ++input) {
      const auto weight = std::lround(axes(input, output) / scales[output]);
      weights[output * axes.rows() + input] = weight;
      offsets[output] -= weight * scales[output] * origin[input];
    }
  }
}

Matrix as_points(std::span<const Direction> directions) {
  Matrix points(directions.size(), kDimensions);
  for (std::size_t row = 0; row < directions.size(); ++row) {
    std::ranges::copy(directions[row], &points(row, 0));
  }
  return points;
}

}  // namespace sig
