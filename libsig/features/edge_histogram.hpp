#pragma once

#include <array>

#include "libsig/image/plane.hpp"

namespace sig {

/// The shares of an area's blocks that hold a vertical, a horizontal, a 45 degree, a 135 degree and
/// a non-directional edge.
using EdgeShares = std::array<float, 5>;

/// The MPEG-7 edge histogram, unquantised: 80 local, 5 global and 65 semi-global bins.
struct EdgeHistogram {
  /// Four by four sub-images, row after row.
  std::array<EdgeShares, 16> local{};
  EdgeShares global{};
  /// Four columns, four rows, four corners and the centre, each of four sub-images.
  std::array<EdgeShares, 13> semi_global{};
};

/// A block is two by two samples, as the standard has it for sides under 133. The side must be a
/// multiple of 8.
EdgeHistogram edge_histogram(const ShortPlane& lightness);

}  // namespace sig
