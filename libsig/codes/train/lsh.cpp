#include "libsig/codes/model.hpp"
#include "libsig/codes/train/hashers.hpp"

namespace sig {

AffineMap fit_lsh(const Matrix& points) {
  return {mean_point(points), Matrix::random(points.columns(), kHashBits, 1)};
}

}  // namespace sig
