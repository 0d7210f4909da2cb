#pragma once

#include <vector>

#include "libsig/match/copies/planes/geometry.hpp"
#include "libsig/match/copies/planes/plane.hpp"

namespace sig::copies {

/// A Gaussian blur, in pixels.
Plane blur(const Plane& plane, Point sigma);

/// What takes a blur of `has` to `wanted`.
inline float more_blur(float has, float wanted) {
  return std::sqrt(std::fmax(0.0F, wanted * wanted - has * has));
}

/// The determinant of the Hessian times `gain`: high at the middle of a blob. Not valid at the
/// outermost pixels.
Plane hessian_response(const Plane& plane, float gain);

/// The pixels, two or more from the edge, that exceed `floor` and their eight neighbours.
std::vector<Pixel> peaks(const Plane& plane, float floor);

/// Detail finer than `radius`, divided by its own local strength plus `noise`: what stays of a
/// picture when its exposure and contrast change.
Plane normalize_contrast(const Plane& plane, Point radius, float noise);

}  // namespace sig::copies
