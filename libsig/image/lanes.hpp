// Shorthand for vectors of a FloatPlane's values. Highway compiles its includer once for each
// target, so the guard is Highway's toggle and not `#pragma once`.

#if defined(AKIN_IMAGE_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef AKIN_IMAGE_LANES
#undef AKIN_IMAGE_LANES
#else
#define AKIN_IMAGE_LANES
#endif

#include <hwy/highway.h>

#include "libsig/image/plane.hpp"

HWY_BEFORE_NAMESPACE();
namespace sig::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, FloatPlane::kLanes>;
using Vector = hn::Vec<Floats>;
constexpr Floats kFloats;
constexpr int kStep = hn::MaxLanes(kFloats);

HWY_INLINE Vector load(const float* from) {
  return hn::LoadU(kFloats, from);
}

HWY_INLINE void store(Vector values, float* to) {
  hn::StoreU(values, kFloats, to);
}

HWY_INLINE Vector all(float value) {
  return hn::Set(kFloats, value);
}

}  // namespace sig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
