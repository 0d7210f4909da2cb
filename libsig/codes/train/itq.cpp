#include <algorithm>

#include "libsig/codes/model.hpp"
#include "libsig/codes/train/hashers.hpp"

namespace sig {
namespace {

/// Fewer than there are bits: the strong components are worth more than a bit each.
constexpr std::size_t kItqComponents = 48;

/// As published. The rotation hardly moves after that.
constexpr int kItqRounds = 50;

}  // namespace

AffineMap fit_itq(const Matrix& points) {
  const Matrix mean = mean_point(points);
  const Matrix centered = relative_to(points, mean);
  const Matrix components = EigenDecomposition(second_moments(centered))
                                .axes(std::min(kItqComponents, points.columns()), 0);
  const Matrix reduced = centered * components;

  Matrix rotation = orthonormalized(Matrix::random(components.columns(), kHashBits, 1));
  for (int round = 0; round < kItqRounds; ++round) {
    Matrix corners = reduced * rotation;
    for (float& value : corners.values()) {
      value = value > 0 ? 1 : -1;
    }
    rotation = orthonormalized(transposed_times(reduced, corners));
  }
  return {mean, components * rotation};
}

}  // namespace sig
