#include "libsig/decode/row_kernels.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/decode/row_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sig::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Plain arithmetic that the compiler turns into each target's own vector code.
template <std::size_t kColors>
bool flatten_pixels(const std::uint8_t* HWY_RESTRICT samples, std::size_t count,
                    std::uint8_t* HWY_RESTRICT result) {
  std::uint8_t common_bits = UINT8_MAX;
  for (std::size_t pixel = 0; pixel < count / (kColors + 1); ++pixel) {
    const std::uint8_t* colors = samples + (kColors + 1) * pixel;
    const std::uint16_t alpha = colors[kColors];
    common_bits &= colors[kColors];
    for (std::size_t channel = 0; channel < kColors; ++channel) {
      const std::uint16_t ink = (255 - colors[channel]) * alpha + 127;
      result[kColors * pixel + channel] = 255 - ink / 255;
    }
  }
  return common_bits != UINT8_MAX;
}

bool flatten_on_white(const std::uint8_t* samples, std::size_t count, std::uint32_t colors,
                      std::uint8_t* result) {
  const auto flatten =
      colors == 1 ? flatten_pixels<1> : (colors == 3 ? flatten_pixels<3> : flatten_pixels<4>);
  return flatten(samples, count, result);
}

template <std::size_t kColors>
void invert_alphas(const std::uint8_t* HWY_RESTRICT samples, std::size_t pixels,
                   std::uint8_t* HWY_RESTRICT result) {
  for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
    result[pixel] = UINT8_MAX - samples[(kColors + 1) * pixel + kColors];
  }
}

void take_transparency(const std::uint8_t* samples, std::size_t pixels, std::uint32_t colors,
                       std::uint8_t* result) {
  const auto invert =
      colors == 1 ? invert_alphas<1> : (colors == 3 ? invert_alphas<3> : invert_alphas<4>);
  invert(samples, pixels, result);
}

std::uint16_t scale_to_bytes(const std::uint16_t* HWY_RESTRICT samples, std::size_t count,
                             int white_bits, std::uint8_t* HWY_RESTRICT result) {
  constexpr int kFractionBits = 24;
  const std::uint32_t white = (1U << white_bits) - 1;
  const std::uint32_t scale = ((std::uint32_t{UINT8_MAX} << kFractionBits) + white / 2) / white;
  std::uint16_t bits_seen = 0;
  for (std::size_t index = 0; index < count; ++index) {
    bits_seen |= samples[index];
    result[index] = (samples[index] * scale + (1U << (kFractionBits - 1))) >> kFractionBits;
  }
  return bits_seen;
}

/// Also left to the compiler.
void narrow(const std::uint16_t* HWY_RESTRICT samples, std::size_t count, int bits,
            std::uint8_t* HWY_RESTRICT result) {
  const std::uint16_t level = 1 << (bits - 8);
  const std::uint16_t most = UINT8_MAX * level;
  // A multiplication stays in 16-bit lanes, where a shift by a variable would not.
  const std::uint16_t scale = (UINT16_MAX + 1) / level;
  for (std::size_t index = 0; index < count; ++index) {
    const std::uint16_t rounded = std::min(samples[index], most) + level / 2;
    result[index] = std::uint32_t{rounded} * scale >> 16;
  }
}

template <typename Floats>
HWY_INLINE void convert_pixels(Floats floats, const std::array<const std::uint8_t*, 3>& planes,
                               const YcbcrCoding& coding, const std::array<std::uint8_t*, 3>& rgb,
                               std::size_t index) {
  const hn::Rebind<std::int32_t, Floats> words;
  const hn::Rebind<std::uint8_t, Floats> bytes;
  const auto from_black = [&](std::size_t plane) HWY_ATTR {
    const auto samples = hn::PromoteTo(words, hn::LoadU(bytes, planes[plane] + index));
    return hn::ConvertTo(floats, hn::Sub(samples, hn::Set(words, coding.black[plane])));
  };
  const auto luma = from_black(0);
  const auto blue = from_black(1);
  const auto red = from_black(2);

  for (std::size_t channel = 0; channel < rgb.size(); ++channel) {
    const std::array<float, 3>& weights = coding.to_rgb[channel];
    auto sum = hn::MulAdd(luma, hn::Set(floats, weights[0]), hn::Set(floats, 0.5F));
    sum = hn::MulAdd(blue, hn::Set(floats, weights[1]), sum);
    sum = hn::MulAdd(red, hn::Set(floats, weights[2]), sum);
    hn::StoreU(hn::DemoteTo(bytes, hn::ConvertTo(words, sum)), bytes, rgb[channel] + index);
  }
}

/// Takes copies, which no store can change, so that they stay in registers.
void ycbcr_to_rgb(std::array<const std::uint8_t*, 3> planes, std::size_t pixels, YcbcrCoding coding,
                  std::array<std::uint8_t*, 3> rgb) {
  const hn::ScalableTag<float> floats;
  std::size_t index = 0;
  for (; index + hn::Lanes(floats) <= pixels; index += hn::Lanes(floats)) {
    convert_pixels(floats, planes, coding, rgb, index);
  }
  for (; index < pixels; ++index) {
    convert_pixels(hn::CappedTag<float, 1>(), planes, coding, rgb, index);
  }
}

}  // namespace sig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig {

HWY_EXPORT(flatten_on_white);
HWY_EXPORT(take_transparency);
HWY_EXPORT(scale_to_bytes);
HWY_EXPORT(narrow);
HWY_EXPORT(ycbcr_to_rgb);

bool flatten_on_white(std::span<const std::uint8_t> samples, std::uint32_t colors,
                      std::uint8_t* result) {
  return HWY_DYNAMIC_DISPATCH(flatten_on_white)(samples.data(), samples.size(), colors, result);
}

void take_transparency(const std::uint8_t* samples, std::uint32_t colors,
                       std::span<std::uint8_t> result) {
  HWY_DYNAMIC_DISPATCH(take_transparency)(samples, result.size(), colors, result.data());
}

std::uint16_t scale_to_bytes(std::span<const std::uint16_t> samples, int white_bits,
                             std::uint8_t* result) {
  return HWY_DYNAMIC_DISPATCH(scale_to_bytes)(samples.data(), samples.size(), white_bits, result);
}

const std::uint8_t* as_bytes(const std::uint8_t* samples, std::size_t count, int bits,
                             std::uint8_t* room) {
  if (bits <= 8) {
    return samples;
  }
  HWY_DYNAMIC_DISPATCH(narrow)(reinterpret_cast<const std::uint16_t*>(samples), count, bits, room);
  return room;
}

void ycbcr_to_rgb(const std::array<const std::uint8_t*, 3>& planes, std::size_t pixels,
                  const YcbcrCoding& coding, const std::array<std::uint8_t*, 3>& rgb) {
  HWY_DYNAMIC_DISPATCH(ycbcr_to_rgb)(planes, pixels, coding, rgb);
}

}  // namespace sig
#endif
