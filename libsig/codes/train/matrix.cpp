#include "libsig/codes/train/matrix.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <random>
#include <stdexcept>

namespace sig {

Matrix random_matrix(Eigen::Index rows, Eigen::Index columns, std::uint32_t seed) {
  std::mt19937 generator(seed);
  std::normal_distribution<float> normal;
  Matrix matrix(rows, columns);
  std::generate_n(matrix.data(), matrix.size(), [&] { return normal(generator); });
  return matrix;
}

Matrix second_moments(const Matrix& points, const Eigen::RowVectorXf& origin) {
  const Matrix relative = points.rowwise() - origin;
  // The product is symmetric, so half of it is enough.
  Matrix lower = Matrix::Zero(points.cols(), points.cols());
  lower.selfadjointView<Eigen::Lower>().rankUpdate(relative.transpose(), 1.0F / points.rows());
  return lower.selfadjointView<Eigen::Lower>();
}

EigenDecomposition::EigenDecomposition(const Matrix& symmetric) {
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solver(symmetric);
  if (solver.info() != Eigen::Success) {
    throw std::runtime_error("cannot fit a model: an eigenvalue problem has no solution");
  }

  values = solver.eigenvalues().reverse();
  vectors = solver.eigenvectors().rowwise().reverse();
  for (auto vector : vectors.colwise()) {
    vector *= vector.maxCoeff() >= -vector.minCoeff() ? 1 : -1;
  }
}

Matrix EigenDecomposition::axes(Eigen::Index count, float exponent) const {
  const float floor = std::max(values[0] * 1e-6F, 1e-20F);
  Matrix result = vectors.leftCols(count);
  for (Eigen::Index column = 0; column < count; ++column) {
    result.col(column) *= std::pow(std::max(values[column], floor), exponent);
  }
  return result;
}

Matrix EigenDecomposition::power(float exponent) const {
  return axes(values.size(), exponent) * vectors.transpose();
}

Matrix orthonormalized(const Matrix& matrix) {
  return EigenDecomposition(matrix * matrix.transpose()).power(-0.5F) * matrix;
}

}  // namespace sig
