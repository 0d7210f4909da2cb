#include "libsig/image/color.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/image/color.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sig::HWY_NAMESPACE {

/// Plain arithmetic that the compiler turns into each target's own vector code.
void luma_row(const std::uint8_t* HWY_RESTRICT rgb, std::size_t count, float* HWY_RESTRICT levels) {
  for (std::size_t at = 0; at < count; ++at) {
    levels[at] = luma(rgb + 3 * at);
  }
}

}  // namespace sig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig {

HWY_EXPORT(luma_row);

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
  const auto level = [&](float sum) {
    return static_cast<std::uint8_t>(
        std::min(sum / static_cast<float>(count) + kNeutral + 0.5F, 255.0F));
  };
  return {level(0.5F * blue - 0.169F * red), level(0.5F * red - 0.081F * blue)};
}

}  // namespace sig
#endif
