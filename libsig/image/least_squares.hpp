#pragma once

#include <array>
#include <cstddef>

namespace sig {

/// A weighted linear least-squares problem in a few unknowns.
template <std::size_t N>
struct NormalEquations {
  using Vector = std::array<float, N>;

  /// Asks that `regressors` times the unknowns come to `wanted`.
  void add(const Vector& regressors, float wanted, float weight) {
    for (std::size_t i = 0; i < N; ++i) {
      target[i] += weight * regressors[i] * wanted;
      for (std::size_t j = 0; j < N; ++j) {
        normal[i][j] += weight * regressors[i] * regressors[j];
      }
    }
  }

  /// Normal equations need no pivoting. A little damping keeps an unknown that nothing constrains
  /// at zero. It leaves the equations spent.
  Vector solve(float damping) {
    for (std::size_t i = 0; i < N; ++i) {
      normal[i][i] += damping;
    }
    for (std::size_t i = 0; i < N; ++i) {
      for (std::size_t row = 0; row < N; ++row) {
        const float factor = row == i ? 0 : normal[row][i] / normal[i][i];
        for (std::size_t column = i; column < N; ++column) {
          normal[row][column] -= factor * normal[i][column];
        }
        target[row] -= factor * target[i];
      }
    }
    for (std::size_t i = 0; i < N; ++i) {
      target[i] /= normal[i][i];
    }
    return target;
  }

  std::array<Vector, N> normal{};
  Vector target{};
};

/// Geman and McClure's weight for a robust fit: a quarter where the error is one.
inline float robust_weight(float error) {
  return 1 / ((1 + error * error) * (1 + error * error));
}

}  // namespace sig
