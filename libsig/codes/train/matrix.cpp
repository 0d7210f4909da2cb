#include "libsig/codes/train/matrix.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <random>
#include <stdexcept>

#include "libsig/features/matrix_product.hpp"

namespace sig {
namespace {

/// Rows multiplied at a time, so that they stay in the cache.
constexpr std::size_t kRowsAtOnce = 128;

/// Some rows of `matrix`, with zeros added on the right up to a multiple of kMatrixStep.
Matrix padded_rows(const Matrix& matrix, std::size_t first, std::size_t count) {
  Matrix part(count, (matrix.columns() + kMatrixStep - 1) / kMatrixStep * kMatrixStep);
  for (std::size_t row = 0; row < count; ++row) {
    std::ranges::copy(matrix[first + row], part[row].begin());
  }
  return part;
}

}  // namespace

Matrix Matrix::identity(std::size_t size) {
  Matrix matrix(size, size);
  for (std::size_t at = 0; at < size; ++at) {
    matrix[at][at] = 1;
  }
  return matrix;
}

Matrix Matrix::random(std::size_t rows, std::size_t columns, std::uint32_t seed) {
  std::mt19937 generator(seed);
  std::normal_distribution<float> normal;
  Matrix matrix(rows, columns);
  std::ranges::generate(matrix.values_, [&] { return normal(generator); });
  return matrix;
}

Matrix Matrix::transposed() const {
  Matrix result(columns_, rows_);
  for (std::size_t row = 0; row < rows_; ++row) {
    for (std::size_t column = 0; column < columns_; ++column) {
      result[column][row] = (*this)[row][column];
    }
  }
  return result;
}

Matrix Matrix::first_rows(std::size_t count) const {
  Matrix result(count, columns_);
  std::copy_n(values_.begin(), count * columns_, result.values_.begin());
  return result;
}

Matrix Matrix::columns_from(std::size_t first, std::size_t count) const {
  Matrix result(rows_, count);
  for (std::size_t row = 0; row < rows_; ++row) {
    std::ranges::copy((*this)[row].subspan(first, count), result[row].begin());
  }
  return result;
}

float Matrix::trace() const {
  float sum = 0;
  for (std::size_t at = 0; at < rows_; ++at) {
    sum += (*this)[at][at];
  }
  return sum;
}

void add_scaled(std::span<float> sum, float factor, std::span<const float> part) {
  for (std::size_t at = 0; at < sum.size(); ++at) {
    sum[at] += factor * part[at];
  }
}

Matrix operator+(Matrix a, const Matrix& b) {
  add_scaled(a.values(), 1, b.values());
  return a;
}

Matrix operator-(Matrix a, const Matrix& b) {
  add_scaled(a.values(), -1, b.values());
  return a;
}

Matrix operator*(float factor, Matrix matrix) {
  for (float& value : matrix.values()) {
    value *= factor;
  }
  return matrix;
}

Matrix operator*(const Matrix& a, const Matrix& b) {
  return transposed_times(a.transposed(), b);
}

// Eigen picks its instructions when it is compiled, so its own product would be held to SSE2.
Matrix transposed_times(const Matrix& a, const Matrix& b) {
  Matrix sum(a.columns(), b.columns());
  Matrix product(padded_rows(a, 0, 0).columns(), padded_rows(b, 0, 0).columns());
  for (std::size_t first = 0; first < a.rows(); first += kRowsAtOnce) {
    const std::size_t count = std::min(kRowsAtOnce, a.rows() - first);
    transposed_product(padded_rows(a, first, count).values(), padded_rows(b, first, count).values(),
                       count, product.values());
    for (std::size_t row = 0; row < sum.rows(); ++row) {
      add_scaled(sum[row], 1, product[row]);
    }
  }
  return sum;
}

Matrix mean_point(const Matrix& points) {
  Matrix sum(1, points.columns());
  for (std::size_t row = 0; row < points.rows(); ++row) {
    add_scaled(sum[0], 1, points[row]);
  }
  return 1.0F / points.rows() * sum;
}

Matrix relative_to(Matrix points, const Matrix& origin) {
  for (std::size_t row = 0; row < points.rows(); ++row) {
    add_scaled(points[row], -1, origin[0]);
  }
  return points;
}

Matrix second_moments(const Matrix& points) {
  return 1.0F / points.rows() * transposed_times(points, points);
}

EigenDecomposition::EigenDecomposition(const Matrix& symmetric)
    : values(symmetric.rows()), vectors(symmetric.rows(), symmetric.rows()) {
  const Eigen::Index size = symmetric.rows();
  Eigen::MatrixXf input(size, size);
  std::ranges::copy(symmetric.values(), input.data());
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solver(input);
  if (solver.info() != Eigen::Success) {
    throw std::runtime_error("cannot fit a model: an eigenvalue problem has no solution");
  }

  for (Eigen::Index at = 0; at < size; ++at) {
    const std::span vector(solver.eigenvectors().col(size - 1 - at).data(), size);
    const auto [lowest, highest] = std::ranges::minmax(vector);
    values[at] = solver.eigenvalues()[size - 1 - at];
    for (Eigen::Index row = 0; row < size; ++row) {
      vectors[row][at] = highest >= -lowest ? vector[row] : -vector[row];
    }
  }
}

Matrix EigenDecomposition::axes(std::size_t count, float exponent) const {
  const float floor = std::max(values.front() * 1e-6F, 1e-20F);
  Matrix result = vectors.columns_from(0, count);
  for (std::size_t column = 0; column < count; ++column) {
    const float scale = std::pow(std::max(values[column], floor), exponent);
    for (std::size_t row = 0; row < result.rows(); ++row) {
      result[row][column] *= scale;
    }
  }
  return result;
}

Matrix EigenDecomposition::power(float exponent) const {
  return axes(values.size(), exponent) * vectors.transposed();
}

Matrix orthonormalized(const Matrix& matrix) {
  return EigenDecomposition(matrix * matrix.transposed()).power(-0.5F) * matrix;
}

}  // namespace sig
