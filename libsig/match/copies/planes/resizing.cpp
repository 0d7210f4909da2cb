#include "libsig/match/copies/planes/resizing.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/match/copies/planes/resizing.cpp"
#include <hwy/foreach_target.h>

#include "libsig/match/copies/planes/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace sig::copies::HWY_NAMESPACE {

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

}  // namespace sig::copies::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig::copies {

HWY_EXPORT(filter_and_transpose);
HWY_EXPORT(luma);
HWY_EXPORT(halve);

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

Plane halve(const Plane& plane) {
  return HWY_DYNAMIC_DISPATCH(halve)(plane);
}

}  // namespace sig::copies
#endif
