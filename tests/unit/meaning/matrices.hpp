#pragma once

#include <numeric>
#include <random>
#include <vector>

#include "libsig/meaning/network/tokens.hpp"

using Row = std::vector<float>;
using Matrix = std::vector<Row>;

inline Matrix random_matrix(std::size_t rows, std::size_t columns, std::mt19937& random,
                            float spread = 1) {
  std::normal_distribution<float> normal(0, spread);
  Matrix matrix(rows, Row(columns));
  for (Row& row : matrix) {
    std::ranges::generate(row, [&] { return normal(random); });
  }
  return matrix;
}

inline sig::Tokens tokens_of(const Matrix& matrix) {
  sig::Tokens tokens;
  tokens.clear(matrix.size(), matrix[0].size());
  for (std::size_t token = 0; token < matrix.size(); ++token) {
    tokens.add(token, matrix[token]);
  }
  return tokens;
}

inline double dot(std::span<const float> a, std::span<const float> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// NaN if there is one.
inline double largest_difference(const sig::Tokens& tokens, const Matrix& matrix) {
  double largest = 0;
  for (std::size_t token = 0; token < matrix.size(); ++token) {
    for (std::size_t at = 0; at < matrix[token].size(); ++at) {
      const double difference = std::abs(tokens.at(token, at) - matrix[token][at]);
      largest = std::isnan(difference) ? difference : std::max(largest, difference);
    }
  }
  return largest;
}
