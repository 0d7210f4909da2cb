#pragma once

#include <span>

#include "libsig/codes/direction.hpp"
#include "libsig/codes/projection.hpp"
#include "libsig/codes/train/matrix.hpp"

namespace sig {

/// What every trainer fits: a point goes to (point - origin) * axes.
struct AffineMap {
  Eigen::RowVectorXf origin;
  /// A column for each output.
  Matrix axes;

  Matrix operator()(const Matrix& points) const { return (points.rowwise() - origin) * axes; }

  /// Rounds the map to weights of one byte.
  template <std::size_t kInputs, std::size_t kOutputs>
  void store(Projection<kInputs, kOutputs>& projection) const {
    store(projection.weights, projection.scales, projection.offsets);
  }

 private:
  void store(std::span<std::int8_t> weights, std::span<float> scales,
             std::span<float> offsets) const;
};

/// A row for each direction.
Matrix as_points(std::span<const Direction> directions);

}  // namespace sig
