#include "libsig/match/copies/planes/blurring.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/match/copies/planes/blurring.cpp"
#include <hwy/foreach_target.h>

#include "libsig/match/copies/planes/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace sig::copies::HWY_NAMESPACE {

constexpr int kMaxRadius = 8;

struct Gaussian {
  int radius = 0;
  /// From the middle outwards.
  std::array<float, kMaxRadius + 1> weights{};
};

Gaussian gaussian(float sigma) {
  Gaussian kernel{static_cast<int>(std::fmin(2.5F * sigma + 0.5F, kMaxRadius))};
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

/// Blurs `count` values along a direction in which neighbours are `step` apart. With the radius
/// known, the weights stay in registers.
template <int kRadius>
void smooth(const Gaussian& kernel, const float* from, int step, int count, float* to) {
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

using Smoother = void (*)(const Gaussian&, const float*, int, int, float*);
constexpr std::array<Smoother, kMaxRadius + 1> kSmoothers{smooth<2>, smooth<2>, smooth<2>,
                                                          smooth<3>, smooth<4>, smooth<5>,
                                                          smooth<8>, smooth<8>, smooth<8>};

Plane blur(const Plane& plane, Point sigma) {
  const int width = plane.width();
  const int height = plane.height();
  const int stride = plane.stride();

  // First across, into a plane with room to repeat its first and last rows.
  Plane tall(width, height + 2 * kMaxRadius);
  const Gaussian across = gaussian(sigma.x);
  // Two lines take turns, since a load that straddles two recent stores would wait for them.
  Plane lines(stride + 2 * kMaxRadius, 2);
  for (int y = 0; y <= height; ++y) {
    if (y < height) {
      const float* from = plane.row(y);
      float* line = lines.row(y % 2) + kMaxRadius;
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
      kSmoothers[across.radius](across, lines.row((y - 1) % 2) + kMaxRadius, 1, stride,
                                tall.row(y - 1 + kMaxRadius));
    }
  }
  for (int y = 0; y < kMaxRadius; ++y) {
    std::copy_n(tall.row(kMaxRadius), stride, tall.row(y));
    std::copy_n(tall.row(kMaxRadius + height - 1), stride, tall.row(kMaxRadius + height + y));
  }

  Plane result(width, height);
  const Gaussian down = gaussian(sigma.y);
  kSmoothers[down.radius](down, tall.row(kMaxRadius), stride, result.extent(), result.row(0));
  return result;
}

Plane hessian_response(const Plane& plane, float gain) {
  Plane result(plane.width(), plane.height());
  const int stride = plane.stride();
  const float* from = plane.row(0);
  float* to = result.row(0);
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

std::vector<Pixel> peaks(const Plane& plane, float floor) {
  const int stride = plane.stride();
  const int width = plane.width();
  const int end = plane.height() - 2;
  std::vector<Pixel> found;
  found.reserve(plane.extent() / 16);

  // Down a strip, so that each row's work serves the rows above and below it too.
  for (int left = 0; left < stride; left += kStep) {
    const auto sides = [&](int y) HWY_ATTR {
      const float* middle = plane.row(y) + left;
      return hn::Max(all(floor), hn::Max(load(middle - 1), load(middle + 1)));
    };
    Vector above = hn::Max(sides(1), load(plane.row(1) + left));
    Vector beside = sides(2);
    for (int top = 2; top < end; top += Plane::kLanes) {
      std::uint64_t highest = 0;
      for (int y = top; y < std::min(top + Plane::kLanes, end); ++y) {
        const Vector middle = load(plane.row(y) + left);
        const Vector next = sides(y + 1);
        const Vector below = hn::Max(next, load(plane.row(y + 1) + left));
        std::uint8_t bits[8];
        hn::StoreMaskBits(kFloats, middle > hn::Max(hn::Max(above, below), beside), bits);
        highest |= std::uint64_t{bits[0]} << (y - top) * Plane::kLanes;
        above = hn::Max(beside, middle);
        beside = next;
      }
      for (; highest != 0; highest &= highest - 1) {
        const int bit = std::countr_zero(highest);
        if (const int x = left + bit % Plane::kLanes; x >= 2 && x + 2 < width) {
          found.push_back({x, top + bit / Plane::kLanes});
        }
      }
    }
  }
  return found;
}

Plane normalize_contrast(const Plane& plane, Point radius, float noise) {
  Plane detail = HWY_NAMESPACE::blur(plane, radius);
  Plane energy(plane.width(), plane.height());
  for (int at = 0; at < plane.extent(); at += kStep) {
    const Vector difference = load(plane.row(0) + at) - load(detail.row(0) + at);
    store(difference, detail.row(0) + at);
    store(difference * difference, energy.row(0) + at);
  }

  energy = HWY_NAMESPACE::blur(energy, radius);
  for (int at = 0; at < plane.extent(); at += kStep) {
    const Vector strength = hn::Sqrt(load(energy.row(0) + at) + all(noise * noise));
    store(load(detail.row(0) + at) / strength, detail.row(0) + at);
  }
  return detail;
}

}  // namespace sig::copies::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig::copies {

HWY_EXPORT(blur);
HWY_EXPORT(hessian_response);
HWY_EXPORT(peaks);
HWY_EXPORT(normalize_contrast);

Plane blur(const Plane& plane, Point sigma) {
  return HWY_DYNAMIC_DISPATCH(blur)(plane, sigma);
}

Plane hessian_response(const Plane& plane, float gain) {
  return HWY_DYNAMIC_DISPATCH(hessian_response)(plane, gain);
}

std::vector<Pixel> peaks(const Plane& plane, float floor) {
  return HWY_DYNAMIC_DISPATCH(peaks)(plane, floor);
}

Plane normalize_contrast(const Plane& plane, Point radius, float noise) {
  return HWY_DYNAMIC_DISPATCH(normalize_contrast)(plane, radius, noise);
}

}  // namespace sig::copies
#endif
