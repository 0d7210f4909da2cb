#include "libsig/match/copies/plane.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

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

/// Sets `out` to a weighted sum of `taps` lines.
HWY_INLINE void mix(const float* const* lines, const float* weights, int taps, int length,
                    float* out) {
  int x = 0;
  for (; x + 4 * kStep <= length; x += 4 * kStep) {
    Vector sums[4] = {all(0), all(0), all(0), all(0)};
    for (int tap = 0; tap < taps; ++tap) {
      for (int part = 0; part < 4; ++part) {
        sums[part] = hn::MulAdd(all(weights[tap]), load(lines[tap] + x + part * kStep), sums[part]);
      }
    }
    for (int part = 0; part < 4; ++part) {
      store(sums[part], out + x + part * kStep);
    }
  }
  for (; x < length; x += kStep) {
    Vector sum = all(0);
    for (int tap = 0; tap < taps; ++tap) {
      sum = hn::MulAdd(all(weights[tap]), load(lines[tap] + x), sum);
    }
    store(sum, out + x);
  }
}

/// Filters down the columns, and gives the result transposed.
Plane filter_and_transpose(const Plane& plane, const LineFilter& filter) {
  const int count = static_cast<int>(filter.first.size());
  Plane result(count, plane.width());
  Plane strip(plane.width(), 4);
  std::vector<const float*> lines(filter.taps);

  for (int top = 0; top < result.stride(); top += 4) {
    for (int part = 0; part < 4; ++part) {
      const int line = std::min(top + part, count - 1);
      for (int tap = 0; tap < filter.taps; ++tap) {
        const int source = filter.first[line] + tap * filter.step;
        lines[tap] = plane.row(std::clamp(source, 0, plane.height() - 1));
      }
      mix(lines.data(), &filter.weights[line * filter.taps], filter.taps, strip.stride(),
          strip.row(part));
    }

    const float* from = strip.row(0);
    const int pitch = strip.stride();
    float* to = result.row(0) + top;
    const int stride = result.stride();
    for (int x = 0, width = plane.width(); x < width; x += kStep) {
      HWY_ALIGN float columns[4 * kStep];
      hn::StoreInterleaved4(load(from + x), load(from + pitch + x), load(from + 2 * pitch + x),
                            load(from + 3 * pitch + x), kFloats, columns);
      for (int lane = 0; lane < kStep && x + lane < width; ++lane) {
        std::memcpy(to + (x + lane) * stride, columns + 4 * lane, 4 * sizeof(float));
      }
    }
  }
  return result;
}

Plane luma(const Picture& picture) {
  const int width = static_cast<int>(picture.size.width);
  Plane result(width, static_cast<int>(picture.size.height));
  for (int y = 0; y < result.height(); ++y) {
    const std::uint8_t* HWY_RESTRICT from = picture.rgb.data() + 3 * y * width;
    float* HWY_RESTRICT to = result.row(y);
    for (int x = 0; x < width; ++x) {
      // Rec. 601, as in JPEG and in most conversions to grey.
      const std::uint16_t sum = 77 * from[3 * x] + 150 * from[3 * x + 1] + 29 * from[3 * x + 2];
      to[x] = static_cast<float>(sum) / 256;
    }
    std::fill(to + width, to + result.stride(), 0.0F);
  }
  return result;
}

constexpr int kMaxRadius = 8;

struct Gaussian {
  int radius = 0;
  std::array<float, 2 * kMaxRadius + 1> weights{};
};

Gaussian gaussian(float sigma) {
  Gaussian kernel{std::min(kMaxRadius, static_cast<int>(2.5F * sigma + 0.5F))};
  float total = kernel.weights[kernel.radius] = 1;
  for (int offset = 1; offset <= kernel.radius; ++offset) {
    const float weight = std::exp(-0.5F * offset * offset / (sigma * sigma));
    kernel.weights[kernel.radius - offset] = kernel.weights[kernel.radius + offset] = weight;
    total += 2 * weight;
  }
  for (float& weight : kernel.weights) {
    weight /= total;
  }
  return kernel;
}

Plane blur(const Plane& plane, float across, float down) {
  const int width = plane.width();
  const int height = plane.height();
  const int stride = plane.stride();
  std::array<const float*, 2 * kMaxRadius + 1> lines{};

  Plane padded(stride + 2 * kMaxRadius, height);
  Gaussian kernel = gaussian(down);
  for (int y = 0; y < height; ++y) {
    for (int tap = 0; tap <= 2 * kernel.radius; ++tap) {
      lines[tap] = plane.row(std::clamp(y + tap - kernel.radius, 0, height - 1));
    }
    float* row = padded.row(y) + kMaxRadius;
    mix(lines.data(), kernel.weights.data(), 2 * kernel.radius + 1, stride, row);
    const Vector left = all(row[0]);
    const Vector right = all(row[width - 1]);
    for (int x = 0; x < kMaxRadius; x += kStep) {
      store(left, row - kMaxRadius + x);
      store(right, row + width + x);
      store(right, row + stride + x);
    }
  }

  Plane result(width, height);
  kernel = gaussian(across);
  for (int y = 0; y < height; ++y) {
    for (int tap = 0; tap <= 2 * kernel.radius; ++tap) {
      lines[tap] = padded.row(y) + kMaxRadius + tap - kernel.radius;
    }
    mix(lines.data(), kernel.weights.data(), 2 * kernel.radius + 1, stride, result.row(y));
  }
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
  std::vector<Pixel> found;
  found.reserve(plane.extent() / 16);
  const int stride = plane.stride();
  for (int y = 2; y + 2 < plane.height(); ++y) {
    for (int x = 0; x < stride; x += kStep) {
      const float* middle = plane.row(y) + x;
      Vector rival = hn::Max(all(floor), hn::Max(load(middle - 1), load(middle + 1)));
      for (const float* other : {middle - stride, middle + stride}) {
        rival = hn::Max(hn::Max(rival, load(other)), hn::Max(load(other - 1), load(other + 1)));
      }
      std::uint8_t bits[8];
      hn::StoreMaskBits(kFloats, load(middle) > rival, bits);
      for (unsigned lanes = bits[0]; lanes != 0; lanes &= lanes - 1) {
        const int column = x + static_cast<int>(hwy::Num0BitsBelowLS1Bit_Nonzero32(lanes));
        if (column >= 2 && column + 2 < plane.width()) {
          found.push_back({column, y});
        }
      }
    }
  }
  return found;
}

Plane relief(const Plane& plane, float radius, float noise) {
  Plane detail = HWY_NAMESPACE::blur(plane, radius, radius);
  Plane energy(plane.width(), plane.height());
  for (int at = 0; at < plane.extent(); at += kStep) {
    const Vector difference = load(plane.row(0) + at) - load(detail.row(0) + at);
    store(difference, detail.row(0) + at);
    store(difference * difference, energy.row(0) + at);
  }

  energy = HWY_NAMESPACE::blur(energy, radius, radius);
  for (int at = 0; at < plane.extent(); at += kStep) {
    const Vector strength = hn::Sqrt(load(energy.row(0) + at) + all(noise * noise));
    store(load(detail.row(0) + at) / strength, detail.row(0) + at);
  }
  return detail;
}

Plane warp(const Plane& source, const Affine& to_source, int width, int height, Edge edge) {
  const hn::RebindToSigned<Floats> integers;
  Plane result(width, height);
  const float* values = source.row(0);
  const int stride = source.stride();
  // Just short of the last pixel, whose neighbour does not exist.
  const Vector last_x = all(static_cast<float>(source.width()) - 1.001F);
  const Vector last_y = all(static_cast<float>(source.height()) - 1.001F);
  const Vector reach = all(edge == Edge::kMark ? 0.25F : HUGE_VALF);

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
      const auto inside = hn::Max(hn::Abs(wanted_x - x), hn::Abs(wanted_y - y)) < reach;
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

Plane::Plane(int width, int height)
    : width_(width),
      height_(height),
      stride_((width + kLanes - 1) / kLanes * kLanes),
      values_(std::make_unique_for_overwrite<float[]>(extent() + 2 * kLanes)) {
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
      weights[tap] /= total;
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

Plane blur(const Plane& plane, float across, float down) {
  return HWY_DYNAMIC_DISPATCH(blur)(plane, across, down);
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

Plane relief(const Plane& plane, float radius, float noise) {
  return HWY_DYNAMIC_DISPATCH(relief)(plane, radius, noise);
}

Plane warp(const Plane& source, const Affine& to_source, int width, int height, Edge edge) {
  return HWY_DYNAMIC_DISPATCH(warp)(source, to_source, width, height, edge);
}

MotionEquations motion_equations(const Plane& fixed, const Plane& moving, float outlier) {
  return HWY_DYNAMIC_DISPATCH(motion_equations)(fixed, moving, outlier);
}

}  // namespace sig::copies
#endif
