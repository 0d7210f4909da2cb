#include "libsig/features/lab.hpp"

#include <array>
#include <stdexcept>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/features/lab.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sig::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;

// Least-squares fits, highest power first, that stand in for pow(). Together they stay within one
// CIE unit of the exact conversion.
constexpr std::array kGammaCurve{-0.11427406F, 0.51981958F, 0.56530593F, 0.02729434F, 0.00110419F};
constexpr std::array kTwoThirdsPower{0.60413508F,  -2.04989438F, 2.83947795F,
                                     -2.20146076F, 1.74736790F,  0.06077003F};

template <std::size_t kTerms>
HWY_INLINE Vector polynomial(const std::array<float, kTerms>& terms, Vector x) {
  Vector sum = hn::Set(Floats(), terms[0]);
  for (std::size_t term = 1; term < kTerms; ++term) {
    sum = hn::MulAdd(sum, x, hn::Set(Floats(), terms[term]));
  }
  return sum;
}

HWY_INLINE Vector linear_light(const std::uint8_t* bytes) {
  const Floats floats;
  const auto whole = hn::PromoteTo(hn::Rebind<std::int32_t, Floats>(),
                                   hn::LoadU(hn::Rebind<std::uint8_t, Floats>(), bytes));
  const Vector coded = hn::Mul(hn::ConvertTo(floats, whole), hn::Set(floats, 1 / 255.0F));
  return hn::IfThenElse(hn::Gt(coded, hn::Set(floats, 0.04045F)), polynomial(kGammaCurve, coded),
                        hn::Mul(coded, hn::Set(floats, 1 / 12.92F)));
}

/// One tristimulus value: a row of the sRGB matrix, divided by the white point.
HWY_INLINE Vector mixed(Vector red, Vector green, Vector blue, std::array<float, 3> weights) {
  const Floats floats;
  Vector value = hn::Mul(red, hn::Set(floats, weights[0]));
  value = hn::MulAdd(green, hn::Set(floats, weights[1]), value);
  return hn::MulAdd(blue, hn::Set(floats, weights[2]), value);
}

/// The CIE's compression of a tristimulus value.
HWY_INLINE Vector compressed(Vector value) {
  const Floats floats;
  return hn::IfThenElse(hn::Gt(value, hn::Set(floats, 0.008856F)),
                        polynomial(kTwoThirdsPower, hn::Sqrt(value)),
                        hn::MulAdd(value, hn::Set(floats, 7.787F), hn::Set(floats, 16 / 116.0F)));
}

HWY_INLINE void store_scaled(Vector value, float gain, std::int16_t* out) {
  const hn::Rebind<std::int16_t, Floats> samples;
  const auto rounded = hn::NearestInt(hn::Mul(value, hn::Set(Floats(), gain * kLabScale)));
  hn::StoreU(hn::DemoteTo(samples, rounded), samples, out);
}

/// One row of three channels.
template <typename Value>
struct alignas(HWY_MAX_BYTES) Channels : std::array<std::array<Value, kSide>, 3> {};

HWY_INLINE void separate(const std::uint8_t* rgb, Channels<std::uint8_t>& row) {
  const hn::CappedTag<std::uint8_t, 32> bytes;
  for (std::size_t at = 0; at < kSide; at += hn::Lanes(bytes)) {
    hn::Vec<decltype(bytes)> red;
    hn::Vec<decltype(bytes)> green;
    hn::Vec<decltype(bytes)> blue;
    hn::LoadInterleaved3(bytes, rgb + 3 * at, red, green, blue);
    hn::Store(red, bytes, &row[0][at]);
    hn::Store(green, bytes, &row[1][at]);
    hn::Store(blue, bytes, &row[2][at]);
  }
}

/// Short loops keep more pixels in flight than one long chain of dependent steps.
HWY_INLINE void to_compressed_xyz(const Channels<std::uint8_t>& rgb, Channels<float>& row) {
  const Floats floats;
  for (std::size_t channel = 0; channel < 3; ++channel) {
    for (std::size_t at = 0; at < kSide; at += hn::Lanes(floats)) {
      hn::Store(linear_light(&rgb[channel][at]), floats, &row[channel][at]);
    }
  }
  for (std::size_t at = 0; at < kSide; at += hn::Lanes(floats)) {
    const Vector red = hn::Load(floats, &row[0][at]);
    const Vector green = hn::Load(floats, &row[1][at]);
    const Vector blue = hn::Load(floats, &row[2][at]);
    hn::Store(mixed(red, green, blue, {0.433953F, 0.376219F, 0.189828F}), floats, &row[0][at]);
    hn::Store(mixed(red, green, blue, {0.212671F, 0.715160F, 0.072169F}), floats, &row[1][at]);
    hn::Store(mixed(red, green, blue, {0.017758F, 0.109477F, 0.872765F}), floats, &row[2][at]);
  }
  for (std::array<float, kSide>& channel : row) {
    for (std::size_t at = 0; at < kSide; at += hn::Lanes(floats)) {
      hn::Store(compressed(hn::Load(floats, &channel[at])), floats, &channel[at]);
    }
  }
}

}  // namespace

void convert_to_lab(const std::uint8_t* rgb, Lab& lab) {
  const Floats floats;
  Channels<std::uint8_t> coded;
  Channels<float> xyz;
  for (std::uint32_t line = 0; line < kSide; ++line) {
    separate(rgb + 3 * line * kSide, coded);
    to_compressed_xyz(coded, xyz);

    std::int16_t* lightness = lab.lightness[line];
    std::int16_t* a = lab.a[line];
    std::int16_t* b = lab.b[line];
    for (std::size_t at = 0; at < kSide; at += hn::Lanes(floats)) {
      const Vector x = hn::Load(floats, &xyz[0][at]);
      const Vector y = hn::Load(floats, &xyz[1][at]);
      const Vector z = hn::Load(floats, &xyz[2][at]);
      store_scaled(hn::Sub(y, hn::Set(floats, 16 / 116.0F)), 116, lightness + at);
      store_scaled(hn::Sub(x, y), 500, a + at);
      store_scaled(hn::Sub(y, z), 200, b + at);
    }
  }
}

}  // namespace sig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig {

HWY_EXPORT(convert_to_lab);

Lab to_lab(const Picture& square) {
  if (square.size != Size{kSide, kSide} || square.rgb.size() != 3 * kSide * kSide) {
    throw std::invalid_argument("features are measured on a picture resampled to kSide by kSide");
  }
  Lab lab{ShortPlane(kSide, kSide), ShortPlane(kSide, kSide), ShortPlane(kSide, kSide)};
  HWY_DYNAMIC_DISPATCH(convert_to_lab)(square.rgb.data(), lab);
  return lab;
}

}  // namespace sig
#endif
