#pragma once

#include <array>

#include "libsig/features/cell_features.hpp"

namespace sig {

template <int kSize>
using SquareMatrix = std::array<float, kSize * kSize>;

/// Fitted maps that centre and partly whiten a cell's features: row i holds what feature i adds to
/// each output. A cell's outputs have a mean squared length of 1, and the last even one is 0.
struct CellBasis {
  SquareMatrix<kEvenFeatures> even;
  SquareMatrix<kOddFeatures> odd;
};

/// The upper triangles of two symmetric matrices, row after row.
using RegionCovariance =
    std::array<float,
               (kEvenFeatures * (kEvenFeatures + 1) + kOddFeatures * (kOddFeatures + 1)) / 2>;

/// Which features occur together, anywhere in the picture: the matrix logarithm of the second
/// moments of its cells. The logarithm keeps a large sky from outweighing a small boat. Even
/// features are not paired with odd ones, so a mirror image gives the same result.
RegionCovariance region_covariance(const CellFeatures& features, const CellBasis& basis);

}  // namespace sig
