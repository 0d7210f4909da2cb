#include "libsig/image/resize.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/image/resize.cpp"
#include <hwy/foreach_target.h>

#include "libsig/image/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace sig::HWY_NAMESPACE {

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
FloatPlane filter_and_transpose(const FloatPlane& plane, const LineFilter& filter) {
  const int count = filter.count();
  FloatPlane result(count, plane.stride());
  FloatPlane strip(plane.width(), FloatPlane::kLanes);
  std::vector<const float*> lines(filter.taps);

  for (int top = 0; top < count; top += FloatPlane::kLanes) {
    for (int part = 0; part < FloatPlane::kLanes; ++part) {
      const int line = std::min(top + part, count - 1);
      for (int tap = 0; tap < filter.taps; ++tap) {
        const int source = filter.first[line] + tap * filter.step;
        lines[tap] = plane[std::clamp(source, 0, plane.height() - 1)];
      }
      mix(lines.data(), &filter.weights[line * filter.taps], filter.taps, strip.stride(),
          strip[part]);
    }

    const float* from = strip[0];
    float* to = result[0] + top;
    const int from_stride = strip.stride();
    const int to_stride = result.stride();
    for (int x = 0; x < from_stride; x += kStep) {
      for (int part = 0; part < FloatPlane::kLanes; part += 4) {
        transpose(from + part * from_stride + x, from_stride, to + x * to_stride + part, to_stride);
      }
    }
  }
  result.keep_rows(plane.width());
  return result;
}

}  // namespace sig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig {

HWY_EXPORT(filter_and_transpose);

FloatPlane filter(const FloatPlane& plane, const LineFilter& across, const LineFilter& down) {
  const auto pass = HWY_DYNAMIC_DISPATCH(filter_and_transpose);
  return pass(pass(plane, down), across);
}

}  // namespace sig
#endif
