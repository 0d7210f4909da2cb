#pragma once

#include "libsig/image/picture.hpp"
#include "libsig/image/plane.hpp"

namespace sig {

/// Samples in one CIE unit, on all three axes: lightness then fills a byte.
inline constexpr float kLabScale = 2.55F;

/// CIE L*a*b* under D65, where equal distances look equally different.
struct Lab {
  ShortPlane lightness;
  /// From green to red.
  ShortPlane a;
  /// From blue to yellow.
  ShortPlane b;
};

/// `square` must be kSide by kSide.
Lab to_lab(const Picture& square);

inline Lab halved(const Lab& lab) {
  return {lab.lightness.halved(), lab.a.halved(), lab.b.halved()};
}

}  // namespace sig
