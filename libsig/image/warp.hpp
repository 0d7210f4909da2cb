#pragma once

#include "libsig/image/geometry.hpp"
#include "libsig/image/least_squares.hpp"
#include "libsig/image/plane.hpp"

namespace sig {

/// What warp() gives where the source has nothing.
inline constexpr float kOutside = -1e4F;

/// Pixel p of the result is the source at `to_source(p)`, interpolated, or kOutside if that is
/// further than `reach` beyond the source's outermost pixels. A negative reach leaves a margin.
FloatPlane warp(const FloatPlane& source, const Affine& to_source, int width, int height,
                Point reach);

/// The least-squares problem for a small affine motion, in the order of Affine's members.
using MotionEquations = NormalEquations<6>;

/// Asks what motion, in pixels, takes a point of `fixed` to its place in `moving`. Positions count
/// from the middle, in widths and heights. A pixel that differs by `outlier` weighs a quarter.
MotionEquations motion_equations(const FloatPlane& fixed, const FloatPlane& moving, float outlier);

}  // namespace sig
