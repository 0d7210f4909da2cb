#pragma once

#include <array>
#include <cstddef>

namespace sig::copies {

/// Solves normal equations, which need no pivoting. A little damping keeps an unknown that nothing
/// constrains at zero.
template <typename Real, std::size_t N>
std::array<Real, N> solve(std::array<std::array<Real, N>, N> normal, std::array<Real, N> target,
                          Real damping) {
  for (std::size_t i = 0; i < N; ++i) {
    normal[i][i] += damping;
  }
  for (std::size_t i = 0; i < N; ++i) {
    for (std::size_t row = 0; row < N; ++row) {
      const Real factor = row == i ? 0 : normal[row][i] / normal[i][i];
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

}  // namespace sig::copies
