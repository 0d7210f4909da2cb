#include "libsig/features/region_covariance.hpp"

#include <cmath>
#include <numeric>

#include "libsig/features/matrix_product.hpp"

namespace sig {
namespace {

static_assert(kEvenFeatures % kMatrixStep == 0 && kOddFeatures % kMatrixStep == 0);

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
CellOutputs<kSize> whiten(const std::array<CellMap, kSize>& features,
                          const SquareMatrix<kSize>& basis) {
  CellOutputs<kSize> outputs;
  transposed_product({reinterpret_cast<const float*>(features.data()), outputs.size()},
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

RegionCovariance region_covariance(const CellFeatures& features, const CellBasis& basis) {
  CellOutputs<kEvenFeatures> even = whiten<kEvenFeatures>(features.even, basis.even);
  CellOutputs<kOddFeatures> odd = whiten<kOddFeatures>(features.odd, basis.odd);

  CellMap gains;
  for (int cell = 0; cell < kCells; ++cell) {
    gains[cell] = squared_length<kEvenFeatures>(&even[cell * kEvenFeatures]) +
                  squared_length<kOddFeatures>(&odd[cell * kOddFeatures]);
  }
  for (float& gain : gains) {
    gain = 1 / std::sqrt(gain + kSquaredLengthFloor);
  }
  for (int cell = 0; cell < kCells; ++cell) {
    for (int at = 0; at < kEvenFeatures; ++at) {
      even[cell * kEvenFeatures + at] *= gains[cell];
    }
    for (int at = 0; at < kOddFeatures; ++at) {
      odd[cell * kOddFeatures + at] *= gains[cell];
    }
    even[(cell + 1) * kEvenFeatures - 1] = kConstantOutput;
  }

  RegionCovariance covariance;
  append_logarithm<kOddFeatures>(odd, append_logarithm<kEvenFeatures>(even, covariance.data()));
  return covariance;
}

}  // namespace sig
