#pragma once

#include <array>

#include "libsig/features/traits.hpp"

namespace sig {

template <int kSize>
using SquareMatrix = std::array<float, kSize * kSize>;

/// Fitted maps that centre and partly whiten a cell's traits: row i holds what trait i adds to
/// each output. A cell's outputs have a mean squared length of 1, and the last even one is 0.
struct TraitBasis {
  SquareMatrix<kEvenTraits> even;
  SquareMatrix<kOddTraits> odd;
};

/// The upper triangles of two symmetric matrices, row after row.
using TraitCovariance =
    std::array<float, (kEvenTraits * (kEvenTraits + 1) + kOddTraits * (kOddTraits + 1)) / 2>;

/// Which traits occur together, anywhere in the picture: the matrix logarithm of the second moments
/// of its cells. The logarithm keeps a large sky from outweighing a small boat. Even traits are
/// not paired with odd ones, so a mirror image gives the same result.
TraitCovariance trait_covariance(const Traits& traits, const TraitBasis& basis);

}  // namespace sig
