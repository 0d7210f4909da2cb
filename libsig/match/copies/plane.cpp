#include "libsig/match/copies/plane.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <memory_resource>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/match/copies/plane.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sig::copies::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, Plane::kLanes>;
using Vector = hn::Vec<Floats>;
constexpr Floats kFloats;
constexpr int kStep = hn::MaxLanes(kFloats);

HWY_INLINE Vector load(const float* from) {
  return hn::LoadU(kFloats, from);
}

HWY_INLINE void store(Vector values, float* to) {
  hn::StoreU(values, kFloats, to);
}

HWY_INLINE Vector all(float value) {
  return hn::Set(kFloats, value);
}

/// With their number known, the weights stay in registers.
template <int kTaps>
HWY_INLINE void mix_some(const float* const* lines, const float* weights, bool adds, int length,
                         float* out) {
  Vector factors[kTaps];
  const float* sources[kTaps];
  for (int tap = 0; tap < kTaps; ++tap) {
    factors[tap] = all(weights[tap]);
    sources[tap] = lines[tap];
  }
  for (int x = 0; x < length; x += kStep) {
    Vector sum = adds ? load(out + x) : all(0);
    for (int tap = 0; tap < kTaps; ++tap) {
      sum = hn::MulAdd(factors[tap], load(sources[tap] + x), sum);
    }
    store(sum, out + x);
  }
}

/// Sets `out` to a weighted sum of `taps` lines.
HWY_INLINE void mix(const float* const* lines, const float* weights, int taps, int length,
                    float* out) {
  for (int tap = 0; tap < taps;) {
    const auto take = [&](auto count) HWY_ATTR {
      mix_some<count()>(lines + tap, weights + tap, tap > 0, length, out);
      tap += count();
    };
    if (taps - tap >= 8) {
      take(std::integral_constant<int, 8>());
    } else if (taps - tap >= 4) {
      take(std::integral_constant<int, 4>());
    } else if (taps - tap == 3) {
      take(std::integral_constant<int, 3>());
    } else {
      take(std::integral_constant<int, 1>());
    }
  }
}

/// Sets `kStep` lines of `to`, four values each, from four lines of `from`.
HWY_INLINE void transpose(const float* from, int from_stride, float* to, int to_stride) {
#if HWY_TARGET == HWY_SCALAR
  for (int line = 0; line < 4; ++line) {
    to[line] = from[line * from_stride];
  }
  static_cast<void>(to_stride);
#else
  const hn::Repartition<double, Floats> pairs;
  const hn::Full128<float> four;
  const Vector lines[4] = {load(from), load(from + from_stride), load(from + 2 * from_stride),
                           load(from + 3 * from_stride)};
  const auto put = [&](auto column, int at) HWY_ATTR {
    const Vector values = hn::BitCast(kFloats, column);
#if HWY_MAX_BYTES > 16
    hn::StoreU(hn::LowerHalf(four, values), four, to + at * to_stride);
    hn::StoreU(hn::UpperHalf(four, values), four, to + (at + 4) * to_stride);
#else
    hn::StoreU(values, four, to + at * to_stride);
#endif
  };
  const auto put_two = [&](Vector first, Vector second, int at) HWY_ATTR {
    put(hn::InterleaveLower(pairs, hn::BitCast(pairs, first), hn::BitCast(pairs, second)), at);
    put(hn::InterleaveUpper(pairs, hn::BitCast(pairs, first), hn::BitCast(pairs, second)), at + 1);
  };
  put_two(hn::InterleaveLower(kFloats, lines[0], lines[1]),
          hn::InterleaveLower(kFloats, lines[2], lines[3]), 0);
  put_two(hn::InterleaveUpper(kFloats, lines[0], lines[1]),
          hn::InterleaveUpper(kFloats, lines[2], lines[3]), 2);
#endif
}

/// Filters down the columns, and gives the result transposed.
Plane filter_and_transpose(const Plane& plane, const LineFilter& filter) {
  const int count = static_cast<int>(filter.first.size());
  Plane result(count, plane.stride());
  Plane strip(plane.width(), Plane::kLanes);
  std::vector<const float*> lines(filter.taps);

  for (int top = 0; top < count; top += Plane::kLanes) {
    for (int part = 0; part < Plane::kLanes; ++part) {
      const int line = std::min(top + part, count - 1);
      for (int tap = 0; tap < filter.taps; ++tap) {
        const int source = filter.first[line] + tap * filter.step;
        lines[tap] = plane.row(std::clamp(source, 0, plane.height() - 1));
      }
      mix(lines.data(), &filter.weights[line * filter.taps], filter.taps, strip.stride(),
          strip.row(part));
    }

    const float* from = strip.row(0);
    float* to = result.row(0) + top;
    const int from_stride = strip.stride();
    const int to_stride = result.stride();
    for (int x = 0; x < from_stride; x += kStep) {
      for (int part = 0; part < Plane::kLanes; part += 4) {
        transpose(from + part * from_stride + x, from_stride, to + x * to_stride + part, to_stride);
      }
    }
  }
  result.keep_rows(plane.width());
  return result;
}

Plane luma(const Picture& picture) {
  const hn::CappedTag<std::uint8_t, 16> bytes;
  const hn::Rebind<std::uint8_t, Floats> few_bytes;
  const hn::RebindToSigned<Floats> integers;
  constexpr int kPixels = kSide * kSide;
  constexpr int kAtOnce = hn::MaxLanes(bytes);
  Plane result(kSide, kSide);
  float* to = result.row(0);

  for (int first = 0; first < kPixels; first += kAtOnce) {
    hn::Vec<decltype(bytes)> colors[3];
    hn::LoadInterleaved3(bytes, picture.rgb.data() + 3 * first, colors[0], colors[1], colors[2]);
    HWY_ALIGN std::uint8_t channels[3][kAtOnce];
    for (int channel = 0; channel < 3; ++channel) {
      hn::Store(colors[channel], bytes, channels[channel]);
    }
    for (int at = 0; at < kAtOnce; at += kStep) {
      const auto level = [&](int channel) HWY_ATTR {
        return hn::ConvertTo(kFloats,
                             hn::PromoteTo(integers, hn::LoadU(few_bytes, channels[channel] + at)));
      };
      // Rec. 601, as in JPEG and in most conversions to grey.
      store(level(0) * all(0.299F) + level(1) * all(0.587F) + level(2) * all(0.114F),
            to + first + at);
    }
  }
  return result;
}

constexpr int kMaxRadius = 8;

struct Gaussian {
  int radius = 0;
  /// From the middle outwards.
  std::array<float, kMaxRadius + 1> weights{};
};

Gaussian gaussian(float sigma) {
  Gaussian kernel{std::min(kMaxRadius, static_cast<int>(2.5F * sigma + 0.5F))};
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

Plane halve(const Plane& plane) {
  const int width = plane.width() / 2;
  Plane result(width, plane.height() / 2);
  for (int y = 0; y < result.height(); ++y) {
    const float* HWY_RESTRICT upper = plane.row(2 * y);
    const float* HWY_RESTRICT lower = plane.row(2 * y + 1);
    float* HWY_RESTRICT to = result.row(y);
    for (int x = 0; x < width; ++x) {
      to[x] = (upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1]) / 4;
    }
    std::fill(to + width, to + result.stride(), 0.0F);
  }
  return result;
}

Plane blobness(const Plane& plane, float gain) {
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

Plane relief(const Plane& plane, Point radius, float noise) {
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

Plane warp(const Plane& source, const Affine& to_source, int width, int height, Point reach) {
  const hn::RebindToSigned<Floats> integers;
  Plane result(width, height);
  const float* values = source.row(0);
  const int stride = source.stride();
  // Just short of the last pixel, whose neighbour does not exist.
  const Vector last_x = all(static_cast<float>(source.width()) - 1.001F);
  const Vector last_y = all(static_cast<float>(source.height()) - 1.001F);

  for (int row = 0; row < height; ++row) {
    const Point start = to_source({0, static_cast<float>(row)});
    for (int column = 0; column < result.stride(); column += kStep) {
      const Vector along = hn::Iota(kFloats, 0) + all(static_cast<float>(column));
      const Vector wanted_x = hn::MulAdd(along, all(to_source.xx), all(start.x));
      const Vector wanted_y = hn::MulAdd(along, all(to_source.yx), all(start.y));
      // Written so that a NaN, too, ends inside the source.
      const Vector x = hn::IfThenElseZero(wanted_x > all(0), hn::Min(wanted_x, last_x));
      const Vector y = hn::IfThenElseZero(wanted_y > all(0), hn::Min(wanted_y, last_y));
      const Vector left = hn::Floor(x);
      const Vector top = hn::Floor(y);

      // Loading neighbours in pairs is quicker than four gathers.
      HWY_ALIGN std::int32_t places[kStep];
      hn::Store(hn::ConvertTo(integers, hn::MulAdd(top, all(static_cast<float>(stride)), left)),
                integers, places);
      Vector lines[2];
      for (int line = 0; line < 2; ++line) {
        HWY_ALIGN float pairs[2 * kStep];
        for (int lane = 0; lane < kStep; ++lane) {
          std::memcpy(pairs + 2 * lane, values + places[lane] + line * stride, 2 * sizeof(float));
        }
        Vector first;
        Vector second;
        hn::LoadInterleaved2(kFloats, pairs, first, second);
        lines[line] = hn::MulAdd(second - first, x - left, first);
      }

      const Vector value = hn::MulAdd(lines[1] - lines[0], y - top, lines[0]);
      const auto inside = hn::And(hn::Max(hn::Neg(wanted_x), wanted_x - last_x) < all(reach.x),
                                  hn::Max(hn::Neg(wanted_y), wanted_y - last_y) < all(reach.y));
      store(hn::IfThenElse(inside, value, all(kOutside)), result.row(row) + column);
    }
  }
  return result;
}

MotionEquations motion_equations(const Plane& fixed, const Plane& moving, float outlier) {
  const int stride = fixed.stride();
  const auto width = static_cast<float>(fixed.width());
  const auto height = static_cast<float>(fixed.height());
  Vector sums[27];
  std::fill_n(sums, 27, all(0));

  for (int row = 1; row + 1 < fixed.height(); ++row) {
    const Vector y = all((static_cast<float>(row) + 0.5F) / height - 0.5F);
    for (int column = 0; column < stride; column += kStep) {
      const float* a = fixed.row(row) + column;
      const float* b = moving.row(row) + column;
      const Vector along = hn::Iota(kFloats, 0) + all(static_cast<float>(column));
      const Vector x = hn::MulAdd(along, all(1 / width), all(0.5F / width - 0.5F));
      const Vector across = (load(a + 1) - load(a - 1) + load(b + 1) - load(b - 1)) * all(0.25F);
      const Vector down =
          (load(a + stride) - load(a - stride) + load(b + stride) - load(b - stride)) * all(0.25F);
      const Vector error = load(a) - load(b);

      const Vector lowest =
          hn::Min(hn::Min(load(b - 1), load(b + 1)), hn::Min(load(b - stride), load(b + stride)));
      const auto usable =
          hn::And(lowest > all(kOutside / 2), hn::And(along > all(0), along < all(width - 1)));
      const Vector trust = all(1) / hn::MulAdd(error * error, all(1 / (outlier * outlier)), all(1));
      const Vector weight = hn::IfThenElseZero(usable, trust * trust);

      const Vector terms[7] = {across * x, across * y, across, down * x, down * y, down, error};
      Vector* sum = sums;
      for (int i = 0; i < 6; ++i) {
        const Vector weighted = terms[i] * weight;
        for (int j = i; j < 7; ++j, ++sum) {
          *sum = hn::MulAdd(weighted, terms[j], *sum);
        }
      }
    }
  }

  MotionEquations equations;
  const Vector* sum = sums;
  for (int i = 0; i < 6; ++i) {
    for (int j = i; j < 6; ++j) {
      equations.normal[i][j] = equations.normal[j][i] =
          hn::GetLane(hn::SumOfLanes(kFloats, *sum++));
    }
    equations.target[i] = hn::GetLane(hn::SumOfLanes(kFloats, *sum++));
  }
  return equations;
}

}  // namespace sig::copies::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig::copies {

HWY_EXPORT(filter_and_transpose);
HWY_EXPORT(luma);
HWY_EXPORT(blur);
HWY_EXPORT(halve);
HWY_EXPORT(blobness);
HWY_EXPORT(peaks);
HWY_EXPORT(relief);
HWY_EXPORT(warp);
HWY_EXPORT(motion_equations);

namespace {

constexpr std::size_t kPlaneAlignment = Plane::kLanes * sizeof(float);

// malloc would give this memory back to the kernel after each picture, and fault it in again for
// the next, which doubles the time.
std::pmr::memory_resource& plane_pool() {
  thread_local std::pmr::unsynchronized_pool_resource pool({4, std::size_t{128} << 10});
  return pool;
}

}  // namespace

void Plane::Release::operator()(float* values) const {
  plane_pool().deallocate(values, bytes, kPlaneAlignment);
}

Plane::Plane(int width, int height)
    : width_(width), height_(height), stride_((width + kLanes - 1) / kLanes * kLanes) {
  const std::size_t bytes = std::bit_ceil((extent() + 2 * kLanes) * sizeof(float));
  values_ = {static_cast<float*>(plane_pool().allocate(bytes, kPlaneAlignment)), Release{bytes}};
  std::fill_n(values_.get(), kLanes, 0.0F);
  std::fill_n(row(height), kLanes, 0.0F);
}

LineFilter resizing(int begin, int end, int count) {
  const float scale = static_cast<float>(end - begin) / static_cast<float>(count);
  const float radius = std::max(scale, 1.0F);
  LineFilter filter{static_cast<int>(std::ceil(2 * radius)), 1, std::vector<int>(count), {}};
  filter.weights.resize(count * filter.taps);

  for (int line = 0; line < count; ++line) {
    const float centre = begin + (line + 0.5F) * scale - 0.5F;
    const int first = filter.first[line] = static_cast<int>(centre - radius + 2) - 1;
    float* weights = &filter.weights[line * filter.taps];
    float total = 0;
    for (int tap = 0; tap < filter.taps; ++tap) {
      const bool inside = first + tap >= begin && first + tap < end;
      weights[tap] = inside ? std::max(0.0F, radius - std::abs(first + tap - centre)) : 0;
      total += weights[tap];
    }
    for (int tap = 0; tap < filter.taps; ++tap) {
      weights[tap] *= 1 / total;
    }
  }
  return filter;
}

Plane luma(const Picture& picture) {
  return HWY_DYNAMIC_DISPATCH(luma)(picture);
}

Plane filter(const Plane& plane, const LineFilter& across, const LineFilter& down) {
  const auto pass = HWY_DYNAMIC_DISPATCH(filter_and_transpose);
  return pass(pass(plane, down), across);
}

Plane blur(const Plane& plane, Point sigma) {
  return HWY_DYNAMIC_DISPATCH(blur)(plane, sigma);
}

Plane halve(const Plane& plane) {
  return HWY_DYNAMIC_DISPATCH(halve)(plane);
}

Plane blobness(const Plane& plane, float gain) {
  return HWY_DYNAMIC_DISPATCH(blobness)(plane, gain);
}

std::vector<Pixel> peaks(const Plane& plane, float floor) {
  return HWY_DYNAMIC_DISPATCH(peaks)(plane, floor);
}

Plane relief(const Plane& plane, Point radius, float noise) {
  return HWY_DYNAMIC_DISPATCH(relief)(plane, radius, noise);
}

Plane warp(const Plane& source, const Affine& to_source, int width, int height, Point reach) {
  return HWY_DYNAMIC_DISPATCH(warp)(source, to_source, width, height, reach);
}

MotionEquations motion_equations(const Plane& fixed, const Plane& moving, float outlier) {
  return HWY_DYNAMIC_DISPATCH(motion_equations)(fixed, moving, outlier);
}

}  // namespace sig::copies
#endif
