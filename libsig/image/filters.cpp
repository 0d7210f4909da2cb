#include "libsig/image/filters.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/image/filters.cpp"
#include <hwy/foreach_target.h>

#include "libsig/image/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace sig::HWY_NAMESPACE {

constexpr int kMaxRadius = BlurKernel::kMaxRadius;

/// Blurs `count` values along a direction in which neighbours are `step` apart. With the radius
/// known, the weights stay in registers.
template <int kRadius>
void smooth(const BlurKernel& kernel, const float* from, int step, int count, float* to) {
  Vector weights[kRadius + 1];
  for (int offset = 0; offset <= kRadius; ++offset) {
    weights[offset] = all(kernel.weights[offset]);
  }
  for (int at = 0; at < count; at += kStep) {
    Vector sum = weights[0] * load(from + at);
    for (int offset = 1; offset <= kRadius; ++offset) {
      const Vector pair = load(from + at - offset * step) + load(from + at + offset * step);
      sum = hn::MulAdd(weights[offset], pair, sum);
    }
    store(sum, to + at);
  }
}

using Smoother = void (*)(const BlurKernel&, const float*, int, int, float*);
constexpr std::array<Smoother, kMaxRadius + 1> kSmoothers{smooth<2>, smooth<2>, smooth<2>,
                                                          smooth<3>, smooth<4>, smooth<5>,
                                                          smooth<8>, smooth<8>, smooth<8>};

FloatPlane blur(const FloatPlane& plane, const BlurKernel& across, const BlurKernel& down) {
  const int width = plane.width();
  const int height = plane.height();
  const int stride = plane.stride();

  // First across, into a plane with room to repeat its first and last rows.
  FloatPlane tall(width, height + 2 * kMaxRadius);
  // Two lines take turns, since a load that straddles two recent stores would wait for them.
  FloatPlane lines(stride + 2 * kMaxRadius, 2);
  for (int y = 0; y <= height; ++y) {
    if (y < height) {
      const float* from = plane[y];
      float* line = lines[y % 2] + kMaxRadius;
      for (int x = 0; x < stride; x += kStep) {
        store(load(from + x), line + x);
      }
      for (int x = 0; x < kMaxRadius; x += kStep) {
        store(all(from[0]), line - kMaxRadius + x);
        store(all(from[width - 1]), line + width + x);
        store(all(from[width - 1]), line + stride + x);
      }
    }
    if (y > 0) {
      kSmoothers[across.radius](across, lines[(y - 1) % 2] + kMaxRadius, 1, stride,
                                tall[y - 1 + kMaxRadius]);
    }
  }
  for (int y = 0; y < kMaxRadius; ++y) {
    std::copy_n(tall[kMaxRadius], stride, tall[y]);
    std::copy_n(tall[kMaxRadius + height - 1], stride, tall[kMaxRadius + height + y]);
  }

  FloatPlane result(width, height);
  kSmoothers[down.radius](down, tall[kMaxRadius], stride, result.extent(), result[0]);
  return result;
}

FloatPlane hessian_response(const FloatPlane& plane, float gain) {
  FloatPlane result(plane.width(), plane.height());
  const int stride = plane.stride();
  const float* from = plane[0];
  float* to = result[0];
  const int end = plane.extent() - stride;
  std::fill(to, to + stride, 0.0F);
  std::fill(to + end, to + end + stride, 0.0F);

  for (int at = stride; at < end; at += kStep) {
    const float* above = from + at - stride;
    const float* below = from + at + stride;
    const Vector twice = load(from + at) * all(2);
    const Vector xx = load(from + at - 1) + load(from + at + 1) - twice;
    const Vector yy = load(above) + load(below) - twice;
    const Vector xy = load(above - 1) + load(below + 1) - load(above + 1) - load(below - 1);
    store((xx * yy - xy * xy * all(1.0F / 16)) * all(gain), to + at);
  }
  return result;
}

std::vector<Pixel> peaks(const FloatPlane& plane, float floor) {
  const int stride = plane.stride();
  const int width = plane.width();
  const int end = plane.height() - 2;
  std::vector<Pixel> found;
  found.reserve(plane.extent() / 16);

  // Down a strip, so that each row's work serves the rows above and below it too.
  for (int left = 0; left < stride; left += kStep) {
    const auto sides = [&](int y) HWY_ATTR {
      const float* middle = plane[y] + left;
      return hn::Max(all(floor), hn::Max(load(middle - 1), load(middle + 1)));
    };
    Vector above = hn::Max(sides(1), load(plane[1] + left));
    Vector beside = sides(2);
    for (int top = 2; top < end; top += FloatPlane::kLanes) {
      std::uint64_t highest = 0;
      for (int y = top; y < std::min(top + FloatPlane::kLanes, end); ++y) {
        const Vector middle = load(plane[y] + left);
        const Vector next = sides(y + 1);
        const Vector below = hn::Max(next, load(plane[y + 1] + left));
        std::uint8_t bits[8];
        hn::StoreMaskBits(kFloats, middle > hn::Max(hn::Max(above, below), beside), bits);
        highest |= std::uint64_t{bits[0]} << (y - top) * FloatPlane::kLanes;
        above = hn::Max(beside, middle);
        beside = next;
      }
      for (; highest != 0; highest &= highest - 1) {
        const int bit = std::countr_zero(highest);
        if (const int x = left + bit % FloatPlane::kLanes; x >= 2 && x + 2 < width) {
          found.push_back({x, top + bit / FloatPlane::kLanes});
        }
      }
    }
  }
  return found;
}

FloatPlane normalize_contrast(const FloatPlane& plane, Point radius, float noise) {
  FloatPlane detail = sig::blur(plane, radius);
  FloatPlane energy(plane.width(), plane.height());
  for (int at = 0; at < plane.extent(); at += kStep) {
    const Vector difference = load(plane[0] + at) - load(detail[0] + at);
    store(difference, detail[0] + at);
    store(difference * difference, energy[0] + at);
  }

  energy = sig::blur(energy, radius);
  for (int at = 0; at < plane.extent(); at += kStep) {
    const Vector strength = hn::Sqrt(load(energy[0] + at) + all(noise * noise));
    store(load(detail[0] + at) / strength, detail[0] + at);
  }
  return detail;
}

}  // namespace sig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig {

HWY_EXPORT(blur);
HWY_EXPORT(hessian_response);
HWY_EXPORT(peaks);
HWY_EXPORT(normalize_contrast);

BlurKernel BlurKernel::gaussian(float sigma) {
  BlurKernel kernel{static_cast<int>(std::fmin(2.5F * sigma + 0.5F, kMaxRadius))};
  float total = kernel.weights[0] = 1;
  for (int offset = 1; offset <= kernel.radius; ++offset) {
    const float weight = std::exp(-0.5F * offset * offset / (sigma * sigma));
    kernel.weights[offset] = weight;
    total += 2 * weight;
  }
  for (float& weight : kernel.weights) {
    weight /= total;
  }
  return kernel;
}

FloatPlane blur(const FloatPlane& plane, const BlurKernel& across, const BlurKernel& down) {
  return HWY_DYNAMIC_DISPATCH(blur)(plane, across, down);
}

FloatPlane hessian_response(const FloatPlane& plane, float gain) {
  return HWY_DYNAMIC_DISPATCH(hessian_response)(plane, gain);
}

std::vector<Pixel> peaks(const FloatPlane& plane, float floor) {
  return HWY_DYNAMIC_DISPATCH(peaks)(plane, floor);
}

FloatPlane normalize_contrast(const FloatPlane& plane, Point radius, float noise) {
  return HWY_DYNAMIC_DISPATCH(normalize_contrast)(plane, radius, noise);
}

}  // namespace sig
#endif
