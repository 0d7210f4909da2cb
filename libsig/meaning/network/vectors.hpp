// Shorthand for vectors of a Line's values. Highway compiles its includer once for each target, so
// the guard is Highway's toggle and not `#pragma once`.

#if defined(AKIN_NETWORK_VECTORS) == defined(HWY_TARGET_TOGGLE)
#ifdef AKIN_NETWORK_VECTORS
#undef AKIN_NETWORK_VECTORS
#else
#define AKIN_NETWORK_VECTORS
#endif

#include <numbers>

#include "libsig/image/lanes.hpp"
#include "libsig/meaning/network/tokens.hpp"

HWY_BEFORE_NAMESPACE();
namespace sig::HWY_NAMESPACE {

using Integers = hn::RebindToSigned<Floats>;
using IntegerVector = hn::Vec<Integers>;
constexpr Integers kIntegers;

// A product is computed in tiles of this many rows and vectors: as many sums as keep two
// multipliers busy, and leave registers for the factors.
constexpr std::size_t kTileRows = 4;
constexpr std::size_t kTileVectors = 2;
constexpr std::size_t kTileLanes = kTileVectors * kStep;

/// 2 to the power of `exponent`, within a part in 100,000. The exponent is held within a range in
/// which no later product overflows or turns subnormal, which would be slow.
HWY_INLINE Vector power_of_two(Vector exponent) {
  constexpr float kMaxExponent = 50;
  constexpr int kMantissaBits = 23;
  // Adding this leaves the nearest integer in a float's lowest bits.
  const Vector rounder = all(3 << (kMantissaBits - 1));

  exponent = hn::Min(hn::Max(exponent, all(-kMaxExponent)), all(kMaxExponent));
  const Vector rounded = hn::Add(exponent, rounder);
  const Vector fraction = hn::Sub(exponent, hn::Sub(rounded, rounder));

  // Chebyshev interpolation between -1/2 and 1/2.
  Vector power = all(0.00966637F);
  for (const float coefficient : {0.05592198F, 0.24022349F, 0.69312105F, 1.0F}) {
    power = hn::MulAdd(power, fraction, all(coefficient));
  }
  const IntegerVector whole = hn::ShiftLeft<kMantissaBits>(hn::BitCast(kIntegers, rounded));
  return hn::BitCast(kFloats, hn::Add(hn::BitCast(kIntegers, power), whole));
}

}  // namespace sig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
