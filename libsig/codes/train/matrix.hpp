#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace sig {

/// The little linear algebra that the trainers need. It keeps Eigen, which is slow to compile,
/// inside one file. Where a matrix holds points, each is a row.
class Matrix {
 public:
  Matrix() = default;
  /// All zeros.
  Matrix(std::size_t rows, std::size_t columns)
      : rows_(rows), columns_(columns), values_(rows * columns) {}

  static Matrix identity(std::size_t size);
  /// Drawn from the standard normal distribution.
  static Matrix random(std::size_t rows, std::size_t columns, std::uint32_t seed);

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }

  std::span<float> operator[](std::size_t row) {
    return values().subspan(row * columns_, columns_);
  }
  std::span<const float> operator[](std::size_t row) const {
    return values().subspan(row * columns_, columns_);
  }
  std::span<float> values() { return values_; }
  std::span<const float> values() const { return values_; }

  Matrix transposed() const;
  Matrix first_rows(std::size_t count) const;
  Matrix columns_from(std::size_t first, std::size_t count) const;
  float trace() const;

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::vector<float> values_;
};

Matrix operator+(Matrix a, const Matrix& b);
Matrix operator-(Matrix a, const Matrix& b);
Matrix operator*(float factor, Matrix matrix);
Matrix operator*(const Matrix& a, const Matrix& b);

/// The transpose of `a`, times `b`.
Matrix transposed_times(const Matrix& a, const Matrix& b);

/// Adds `factor` times `part` to `sum`.
void add_scaled(std::span<float> sum, float factor, std::span<const float> part);

/// One row.
Matrix mean_point(const Matrix& points);

/// Each of `points`, less the one row of `origin`.
Matrix relative_to(Matrix points, const Matrix& origin);

/// The mean of each point times itself: the covariance, if the points are centred.
Matrix second_moments(const Matrix& points);

/// The eigenvalues and eigenvectors of a symmetric matrix, from the largest value down.
struct EigenDecomposition {
  explicit EigenDecomposition(const Matrix& symmetric);

  /// The first `count` vectors, each times its value to the power `exponent`. Values near or below
  /// zero count as a millionth of the largest.
  Matrix axes(std::size_t count, float exponent) const;

  /// The matrix to the power `exponent`.
  Matrix power(float exponent) const;

  std::vector<float> values;
  /// A column each. The largest element of each is positive, so that fitting is repeatable.
  Matrix vectors;
};

/// The matrix with orthonormal rows that is nearest to `matrix`, which must not be tall.
Matrix orthonormalized(const Matrix& matrix);

}  // namespace sig
