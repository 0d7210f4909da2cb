#include "libsig/features/trait_covariance.hpp"

#include <cmath>
#include <numeric>

#include "libsig/features/matrix_product.hpp"

namespace sig {
namespace {

static_assert(kEvenTraits % kMatrixStep == 0 && kOddTraits % kMatrixStep == 0);

/// Cells are scaled to about unit length, so that no one cell dominates. This keeps a very average
/// cell from being blown up.
constexpr float kSquaredLengthFloor = 0.05F;

/// Stands in each cell's last output. Its products with the others are their means.
constexpr float kConstantOutput = 0.3F;

/// No eigenvalue of the second moments exceeds this.
constexpr float kLargestMoment = 1 + kConstantOutput * kConstantOutput + 0.01F;

/// The logarithm levels off below 2 to the minus this, where eigenvalues are noise.
constexpr int kOctaves = 9;

/// An element off the diagonal stands for two, but is the less steady.
constexpr float kOffDiagonalWeight = 1.2F;

/// A vector that straddles two cache lines takes twice as long to load.
template <typename Values>
struct alignas(kMatrixStep * sizeof(float)) Aligned : Values {};

/// Cell after cell.
template <int kSize>
using CellOutputs = Aligned<std::array<float, kCells * kSize>>;

template <int kSize>
CellOutputs<kSize> whiten(const std::array<CellMap, kSize>& traits,
                          const SquareMatrix<kSize>& basis) {
  CellOutputs<kSize> outputs;
  transposed_product({reinterpret_cast<const float*>(traits.data()), outputs.size()},
                     Aligned<SquareMatrix<kSize>>{basis}, kSize, outputs);
  return outputs;
}

template <int kSize>
float squared_length(const float* values) {
  std::array<float, 4> sums{};
  for (int at = 0; at < kSize; at += sums.size()) {
    for (std::size_t lane = 0; lane < sums.size(); ++lane) {
      sums[lane] += values[at + lane] * values[at + lane];
    }
  }
  return std::reduce(sums.begin(), sums.end());
}

/// For x from 0 to 1, the sum of (1 - x) to the powers 1, 2, 4, 8 and so on falls by 1 whenever x
/// doubles. So a few squarings give a matrix logarithm, with no eigenvectors.
template <int kSize>
float* append_logarithm(const CellOutputs<kSize>& outputs, float* out) {
  Aligned<SquareMatrix<kSize>> power;
  transposed_square(outputs, kCells, power);
  for (float& value : power) {
    value *= -1 / (kCells * kLargestMoment);
  }
  for (int at = 0; at < kSize; ++at) {
    power[at * kSize + at] += 1;
  }

  Aligned<SquareMatrix<kSize>> sum = power;
  for (int octave = 0; octave < kOctaves; ++octave) {
    Aligned<SquareMatrix<kSize>> squared;
    transposed_square(power, kSize, squared);
    for (int at = 0; at < kSize * kSize; ++at) {
      // Rounds away what is too small to matter, before it turns subnormal and slow.
      power[at] = (squared[at] + 1) - 1;
      sum[at] += power[at];
    }
  }

  for (int y = 0; y < kSize; ++y) {
    *out++ = -sum[y * kSize + y];
    for (int x = y + 1; x < kSize; ++x) {
      *out++ = -kOffDiagonalWeight * sum[y * kSize + x];
    }
  }
  return out;
}

}  // namespace

TraitCovariance trait_covariance(const Traits& traits, const TraitBasis& basis) {
  CellOutputs<kEvenTraits> even = whiten<kEvenTraits>(traits.even, basis.even);
  CellOutputs<kOddTraits> odd = whiten<kOddTraits>(traits.odd, basis.odd);

  CellMap gains;
  for (int cell = 0; cell < kCells; ++cell) {
    gains[cell] = squared_length<kEvenTraits>(&even[cell * kEvenTraits]) +
                  squared_length<kOddTraits>(&odd[cell * kOddTraits]);
  }
  for (float& gain : gains) {
    gain = 1 / std::sqrt(gain + kSquaredLengthFloor);
  }
  for (int cell = 0; cell < kCells; ++cell) {
    for (int at = 0; at < kEvenTraits; ++at) {
      even[cell * kEvenTraits + at] *= gains[cell];
    }
    for (int at = 0; at < kOddTraits; ++at) {
      odd[cell * kOddTraits + at] *= gains[cell];
    }
    even[(cell + 1) * kEvenTraits - 1] = kConstantOutput;
  }

  TraitCovariance covariance;
  append_logarithm<kOddTraits>(odd, append_logarithm<kEvenTraits>(even, covariance.data()));
  return covariance;
}

}  // namespace sig
