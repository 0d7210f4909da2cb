#include "daemon/query/same_picture.hpp"

#include <algorithm>

namespace akind {
namespace {

// A clock that is corrected for a time zone moves by a multiple of this many seconds.
constexpr std::int64_t kTimeZoneStep = 15 * 60;

// Programs round 1/125 s and the like when they write it anew. A third of a stop is 26%.
constexpr double kExposureTolerance = 1.1;

bool differ(double a, double b) {
  return a > 0 && b > 0 && std::max(a, b) > kExposureTolerance * std::min(a, b);
}

bool differ_in_exposure(const sig::FileInfo& a, const sig::FileInfo& b) {
  constexpr int kBiasTolerance = 10;
  return differ(a.exposure_microseconds, b.exposure_microseconds) || differ(a.iso, b.iso) ||
         differ(a.f_number_hundredths, b.f_number_hundredths) ||
         (a.has(sig::Flag::kBias) && b.has(sig::Flag::kBias) &&
          std::abs(a.bias_hundredths - b.bias_hundredths) > kBiasTolerance);
}

bool differ_in_moment(const sig::FileInfo& a, const sig::FileInfo& b) {
  if (a.taken == 0 || b.taken == 0) {
    return false;
  }
  // Programs cut fractions of a second to hundredths.
  constexpr std::int64_t kHundredth = 10'000;
  return (a.taken % kTimeZoneStep - b.taken % kTimeZoneStep) % kTimeZoneStep != 0 ||
         (a.has(sig::Flag::kSubseconds) && b.has(sig::Flag::kSubseconds) &&
          std::abs(std::int64_t{a.taken_microseconds} - b.taken_microseconds) >= kHundredth);
}

}  // namespace

Distinction distinction_of(const sig::FileInfo& a, const sig::FileInfo& b) {
  if (a.picture_digest != 0 && a.picture_digest == b.picture_digest) {
    return Distinction::kNone;
  }
  // What is left of a damaged animation is no other animation.
  const bool are_whole = a.damage == sig::Damage::kNone && b.damage == sig::Damage::kNone;
  if (a.frames > 1 && b.frames > 1 && are_whole) {
    return Distinction::kFrames;
  }
  // Where the cameras differ, so that no one clock speaks, a program has written those tags.
  if (a.camera() != b.camera()) {
    return Distinction::kNone;
  }
  if (differ_in_exposure(a, b)) {
    return Distinction::kExposure;
  }
  return differ_in_moment(a, b) ? Distinction::kMoment : Distinction::kNone;
}

}  // namespace akind
