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
void ycbcr_to_rgb(const std::uint8_t* HWY_RESTRICT luma, const std::uint8_t* HWY_RESTRICT blue,
                  const std::uint8_t* HWY_RESTRICT red, std::size_t pixels, YcbcrCoding coding,
                  std::uint8_t* HWY_RESTRICT rgb) {
  for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
    const float first = luma[pixel] - coding.black[0];
    const float second = blue[pixel] - coding.black[1];
    const float third = red[pixel] - coding.black[2];
    for (std::size_t channel = 0; channel < 3; ++channel) {
      const std::array<float, 3>& weights = coding.to_rgb[channel];
      const float value = 0.5F + weights[0] * first + weights[1] * second + weights[2] * third;
      rgb[3 * pixel + channel] = std::clamp(static_cast<int>(value), 0, 255);
    }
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

std::vector<std::uint8_t> ycbcr_to_rgb(std::span<const std::uint8_t> luma,
                                       std::span<const std::uint8_t> blue,
                                       std::span<const std::uint8_t> red,
                                       const YcbcrCoding& coding) {
  std::vector<std::uint8_t> rgb(3 * luma.size());
  HWY_DYNAMIC_DISPATCH(ycbcr_to_rgb)
  (luma.data(), blue.data(), red.data(), luma.size(), coding, rgb.data());
  return rgb;
}

}  // namespace sig
#endif
