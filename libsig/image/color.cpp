#include "libsig/image/color.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/image/color.cpp"
#include <hwy/foreach_target.h>

#include "libsig/image/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace sig::HWY_NAMESPACE {

void luma_row(const std::uint8_t* rgb, std::size_t count, float* levels) {
  const hn::CappedTag<std::uint8_t, 16> bytes;
  const hn::Rebind<std::uint8_t, Floats> few_bytes;
  const hn::RebindToSigned<Floats> integers;
  constexpr int kAtOnce = hn::MaxLanes(bytes);

  std::size_t first = 0;
  for (; first + kAtOnce <= count; first += kAtOnce) {
    hn::Vec<decltype(bytes)> colors[3];
    hn::LoadInterleaved3(bytes, rgb + 3 * first, colors[0], colors[1], colors[2]);
    HWY_ALIGN std::uint8_t channels[3][kAtOnce];
    for (int channel = 0; channel < 3; ++channel) {
      hn::Store(colors[channel], bytes, channels[channel]);
    }
    for (int at = 0; at < kAtOnce; at += kStep) {
      const auto level = [&](int channel) HWY_ATTR {
        return hn::ConvertTo(kFloats,
                             hn::PromoteTo(integers, hn::LoadU(few_bytes, channels[channel] + at)));
      };
      // The rounding shows in signatures, so it is not left to the compiler: Abs() keeps that from
      // fusing the last product with its sum.
      const Vector sum = hn::MulAdd(level(0), all(kRedLuma), level(1) * all(kGreenLuma));
      store(sum + hn::Abs(level(2) * all(kBlueLuma)), levels + first + at);
    }
  }
  for (; first < count; ++first) {
    levels[first] = luma(rgb + 3 * first);
  }
}

}  // namespace sig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig {

HWY_EXPORT(luma_row);

namespace {

/// `red` and `blue` are the sums, over `count` pixels, of what those have more than green.
std::array<std::uint8_t, 2> chroma_of(int red, int blue, int count) {
  const auto level = [&](float sum) {
    return static_cast<std::uint8_t>(
        std::min(sum / static_cast<float>(count) + kNeutral + 0.5F, 255.0F));
  };
  return {level(0.5F * blue - 0.169F * red), level(0.5F * red - 0.081F * blue)};
}

}  // namespace

FloatPlane luma(const Picture& picture, int top, int count) {
  const std::size_t width = picture.size.width;
  FloatPlane grey(static_cast<int>(width), count);
  for (int y = 0; y < count; ++y) {
    HWY_DYNAMIC_DISPATCH(luma_row)(&picture.rgb[3 * width * (top + y)], width, grey[y]);
    std::fill(grey[y] + width, grey[y + 1], 0.0F);
  }
  return grey;
}

std::array<std::uint8_t, 2> mean_chroma(const Picture& picture, Pixel begin, Pixel end, int step) {
  int red = 0;
  int blue = 0;
  int count = 0;
  for (int y = begin.y; y < end.y; y += step) {
    for (int x = begin.x; x < end.x; x += step) {
      const std::uint8_t* pixel = &picture.rgb[3 * (std::size_t{picture.size.width} * y + x)];
      red += pixel[0] - pixel[1];
      blue += pixel[2] - pixel[1];
      ++count;
    }
  }
  return chroma_of(red, blue, count);
}

}  // namespace sig
#endif
