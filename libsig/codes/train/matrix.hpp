#pragma once

#include <Eigen/Core>
#include <cstdint>

namespace sig {

/// Where a matrix holds points, each is a row.
using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Drawn from the standard normal distribution.
Matrix random_matrix(Eigen::Index rows, Eigen::Index columns, std::uint32_t seed);

/// The mean of each point times itself, once `origin` is subtracted: the covariance, if that is
/// their mean.
Matrix second_moments(const Matrix& points, const Eigen::RowVectorXf& origin);

inline Matrix covariance_of(const Matrix& points) {
  return second_moments(points, points.colwise().mean());
}

/// The eigenvalues and eigenvectors of a symmetric matrix, from the largest value down.
struct EigenDecomposition {
  explicit EigenDecomposition(const Matrix& symmetric);

  /// The first `count` vectors, each times its value to the power `exponent`. Values near or below
  /// zero count as a millionth of the largest.
  Matrix axes(Eigen::Index count, float exponent) const;

  /// The matrix to the power `exponent`.
  Matrix power(float exponent) const;

  Eigen::VectorXf values;
  /// A column each. The largest element of each is positive, so that fitting is repeatable.
  Matrix vectors;
};

/// The matrix with orthonormal rows that is nearest to `matrix`, which must not be tall.
Matrix orthonormalized(const Matrix& matrix);

}  // namespace sig
