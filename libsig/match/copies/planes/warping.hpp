#pragma once

#include <array>

#include "libsig/match/copies/planes/geometry.hpp"
#include "libsig/match/copies/planes/plane.hpp"

namespace sig::copies {

/// What warp() gives where the source has nothing.
inline constexpr float kOutside = -1e4F;

/// Pixel p of the result is the source at `to_source(p)`, interpolated, or kOutside if that is
/// further than `reach` beyond the source's outermost pixels. A negative reach leaves a margin.
Plane warp(const Plane& source, const Affine& to_source, int width, int height, Point reach);

/// The least-squares problem for a small affine motion, in the order of Affine's members.
struct MotionEquations {
  std::array<std::array<float, 6>, 6> normal{};
  std::array<float, 6> target{};
};

/// Asks what motion, in pixels, takes a point of `fixed` to its place in `moving`. Positions count
/// from the middle, in widths and heights. A pixel that differs by `outlier` weighs a quarter.
MotionEquations motion_equations(const Plane& fixed, const Plane& moving, float outlier);

}  // namespace sig::copies
