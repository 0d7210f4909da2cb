#pragma once

#include <array>
#include <vector>

#include "libsig/image/geometry.hpp"
#include "libsig/image/plane.hpp"

namespace sig {

/// Symmetric weights that add up to one.
struct BlurKernel {
  static constexpr int kMaxRadius = 8;

  static BlurKernel gaussian(float sigma);

  int radius = 0;
  /// From the middle outwards.
  std::array<float, kMaxRadius + 1> weights{};
};

/// Beyond the plane's edge, that edge repeats.
FloatPlane blur(const FloatPlane& plane, const BlurKernel& across, const BlurKernel& down);

/// A Gaussian blur, in pixels.
inline FloatPlane blur(const FloatPlane& plane, Point sigma) {
  return blur(plane, BlurKernel::gaussian(sigma.x), BlurKernel::gaussian(sigma.y));
}

/// What takes a blur of `has` to `wanted`.
inline float more_blur(float has, float wanted) {
  return std::sqrt(std::fmax(0.0F, wanted * wanted - has * has));
}

/// The determinant of the Hessian times `gain`: high at the middle of a blob. Not valid at the
/// outermost pixels.
FloatPlane hessian_response(const FloatPlane& plane, float gain);

/// The pixels, two or more from the edge, that exceed `floor` and their eight neighbours.
std::vector<Pixel> peaks(const FloatPlane& plane, float floor);

/// Detail finer than `radius`, divided by its own local strength plus `noise`: what stays of a
/// picture when its exposure and contrast change.
FloatPlane normalize_contrast(const FloatPlane& plane, Point radius, float noise);

}  // namespace sig
