#include "libsig/codes/train/hashers.hpp"

#include <algorithm>

#include "libsig/codes/model.hpp"

namespace sig {
namespace {

/// Fewer than there are bits: the strong components are worth more than a bit each.
constexpr Eigen::Index kItqComponents = 48;

/// As published. The rotation hardly moves after that.
constexpr int kItqRounds = 50;

}  // namespace

AffineMap fit_itq(const Matrix& points) {
  const AffineMap reduce{
      points.colwise().mean(),
      EigenDecomposition(covariance_of(points)).axes(std::min(kItqComponents, points.cols()), 0)};
  const Matrix reduced = reduce(points);

  Matrix rotation = orthonormalized(random_matrix(reduced.cols(), kHashBits, 1));
  for (int round = 0; round < kItqRounds; ++round) {
    const Matrix corners =
        (reduced * rotation).unaryExpr([](float value) { return value > 0 ? 1.0F : -1.0F; });
    rotation = orthonormalized(reduced.transpose() * corners);
  }
  return {reduce.origin, reduce.axes * rotation};
}

AffineMap fit_lsh(const Matrix& points) {
  return {points.colwise().mean(), random_matrix(points.cols(), kHashBits, 1)};
}

}  // namespace sig
