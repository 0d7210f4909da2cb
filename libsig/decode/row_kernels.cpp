#include "libsig/decode/row_kernels.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/decode/row_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sig::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void add_weighted(const std::uint8_t* HWY_RESTRICT samples, std::size_t count, float weight,
                  float* HWY_RESTRICT sums) {
  const hn::ScalableTag<float> floats;
  const hn::Rebind<std::int32_t, decltype(floats)> words;
  const hn::Rebind<std::uint8_t, decltype(floats)> bytes;
  const std::size_t lanes = hn::Lanes(floats);
  const auto weights = hn::Set(floats, weight);

  std::size_t index = 0;
  for (; index + lanes <= count; index += lanes) {
    const auto values =
        hn::ConvertTo(floats, hn::PromoteTo(words, hn::LoadU(bytes, samples + index)));
    hn::StoreU(hn::MulAdd(values, weights, hn::LoadU(floats, sums + index)), floats, sums + index);
  }
  for (; index < count; ++index) {
    sums[index] += weight * samples[index];
  }
}

/// A pixel's channels share a vector. Its spare lanes are overwritten by the next pixel.
/// `kWidth` unrolls the narrow filters that small pictures have; 0 stands for any width.
template <std::uint32_t kWidth>
void filter_with_width(const float* HWY_RESTRICT row, const AreaTaps& taps, std::size_t channels,
                       float* HWY_RESTRICT result) {
  const hn::CappedTag<float, 4> pixel;
  const std::uint32_t width = kWidth != 0 ? kWidth : taps.width();

  // One round, unless the processor has no vectors.
  for (std::size_t channel = 0; channel < channels; channel += hn::Lanes(pixel)) {
    const float* weights = taps.weights().data();
    float* output = result + channel;
    for (const std::uint32_t first : taps.firsts()) {
      const float* input = row + first * channels + channel;
      auto sum = hn::Mul(hn::LoadU(pixel, input), hn::Set(pixel, weights[0]));
      for (std::uint32_t tap = 1; tap < width; ++tap) {
        sum =
            hn::MulAdd(hn::LoadU(pixel, input + tap * channels), hn::Set(pixel, weights[tap]), sum);
      }
      hn::StoreU(sum, pixel, output);
      weights += width;
      output += channels;
    }
  }
}

void filter_across(const float* row, const AreaTaps& taps, std::size_t channels, float* result) {
  switch (taps.width()) {
    case 3:
      return filter_with_width<3>(row, taps, channels, result);
    case 4:
      return filter_with_width<4>(row, taps, channels, result);
    case 5:
      return filter_with_width<5>(row, taps, channels, result);
    default:
      return filter_with_width<0>(row, taps, channels, result);
  }
}

void round_to_bytes(const float* HWY_RESTRICT values, std::size_t count,
                    std::uint8_t* HWY_RESTRICT result) {
  const hn::ScalableTag<float> floats;
  const hn::Rebind<std::uint8_t, decltype(floats)> bytes;
  const std::size_t lanes = hn::Lanes(floats);

  std::size_t index = 0;
  for (; index + lanes <= count; index += lanes) {
    hn::StoreU(hn::DemoteTo(bytes, hn::NearestInt(hn::LoadU(floats, values + index))), bytes,
               result + index);
  }
  for (; index < count; ++index) {
    result[index] = static_cast<std::uint8_t>(std::clamp(std::lrint(values[index]), 0L, 255L));
  }
}

/// Plain arithmetic that the compiler turns into each target's own vector code.
template <std::size_t kColors>
void flatten_pixels(const std::uint8_t* HWY_RESTRICT samples, std::size_t count,
                    std::uint8_t* HWY_RESTRICT result) {
  for (std::size_t pixel = 0; pixel < count / (kColors + 1); ++pixel) {
    const std::uint8_t* colors = samples + (kColors + 1) * pixel;
    const std::uint16_t alpha = colors[kColors];
    for (std::size_t channel = 0; channel < kColors; ++channel) {
      const std::uint16_t ink = (255 - colors[channel]) * alpha + 127;
      result[kColors * pixel + channel] = 255 - ink / 255;
    }
  }
}

void flatten_on_white(const std::uint8_t* samples, std::size_t count, std::uint32_t colors,
                      std::uint8_t* result) {
  (colors == 1 ? flatten_pixels<1> : flatten_pixels<3>)(samples, count, result);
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

HWY_EXPORT(add_weighted);
HWY_EXPORT(filter_across);
HWY_EXPORT(round_to_bytes);
HWY_EXPORT(flatten_on_white);
HWY_EXPORT(narrow);
HWY_EXPORT(ycbcr_to_rgb);

void add_weighted(std::span<const std::uint8_t> samples, float weight, float* sums) {
  HWY_DYNAMIC_DISPATCH(add_weighted)(samples.data(), samples.size(), weight, sums);
}

void filter_across(const float* row, const AreaTaps& taps, std::uint32_t channels, float* result) {
  HWY_DYNAMIC_DISPATCH(filter_across)(row, taps, channels, result);
}

void round_to_bytes(std::span<const float> values, std::uint8_t* result) {
  HWY_DYNAMIC_DISPATCH(round_to_bytes)(values.data(), values.size(), result);
}

void flatten_on_white(std::span<const std::uint8_t> samples, std::uint32_t colors,
                      std::uint8_t* result) {
  HWY_DYNAMIC_DISPATCH(flatten_on_white)(samples.data(), samples.size(), colors, result);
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
