#pragma once

#include "libsig/decode/picture.hpp"
#include "libsig/features/plane.hpp"

namespace sig {

/// Samples in one CIE unit, on all three axes: lightness then fills a byte.
inline constexpr float kLabScale = 2.55F;

/// CIE L*a*b* under D65, where equal distances look equally different.
struct Lab {
  Plane lightness;
  /// From green to red.
  Plane a;
  /// From blue to yellow.
  Plane b;
};

/// `square` must be kSide by kSide.
Lab to_lab(const Picture& square);

inline Lab halved(const Lab& lab) {
  return {halved(lab.lightness), halved(lab.a), halved(lab.b)};
}

}  // namespace sig
