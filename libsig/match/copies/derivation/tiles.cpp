#include "libsig/match/copies/derivation/tiles.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "libsig/image/color.hpp"
#include "libsig/image/resize.hpp"
#include "libsig/image/srgb.hpp"
#include "libsig/match/copies/signature/dct.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/match/copies/derivation/tiles.cpp"
#include <hwy/foreach_target.h>

#include "libsig/image/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace sig::HWY_NAMESPACE {

void split_row(const std::uint8_t* rgb, int count, float* red, float* green, float* blue) {
  const hn::CappedTag<std::uint8_t, 16> bytes;
  const hn::Rebind<std::uint8_t, Floats> few_bytes;
  const hn::RebindToSigned<Floats> integers;
  constexpr int kAtOnce = hn::MaxLanes(bytes);
  const auto widen = [&](auto levels, float* to) HWY_ATTR {
    HWY_ALIGN std::uint8_t narrow[kAtOnce];
    hn::Store(levels, bytes, narrow);
    for (int at = 0; at < kAtOnce; at += kStep) {
      store(hn::ConvertTo(kFloats, hn::PromoteTo(integers, hn::LoadU(few_bytes, narrow + at))),
            to + at);
    }
  };

  // The last vector overlaps the one before it.
  for (int next = 0; next < count && count >= kAtOnce; next += kAtOnce) {
    const std::ptrdiff_t x = std::min(next, count - kAtOnce);
    hn::Vec<decltype(bytes)> colors[3];
    hn::LoadInterleaved3(bytes, rgb + 3 * x, colors[0], colors[1], colors[2]);
    widen(colors[0], red + x);
    widen(colors[1], green + x);
    widen(colors[2], blue + x);
  }
  for (std::ptrdiff_t x = 0; x < count && count < kAtOnce; ++x) {
    red[x] = rgb[3 * x];
    green[x] = rgb[3 * x + 1];
    blue[x] = rgb[3 * x + 2];
  }
}

void convert_to_ycbcr(derivation::Channels& channels) {
  const std::array planes = {channels[0][0], channels[1][0], channels[2][0]};
  const int extent = channels[0].extent();
  for (int at = 0; at < extent; at += kStep) {
    const auto clipped = [&](int channel) HWY_ATTR {
      return hn::Min(hn::Max(load(planes[channel] + at), all(0)), all(255));
    };
    const Vector red = clipped(0);
    const Vector blue = clipped(2);
    const Vector grey = red * all(kRedLuma) + clipped(1) * all(kGreenLuma) + blue * all(kBlueLuma);
    store(grey, planes[0] + at);
    store((blue - grey) * all(0.5F / (1 - kBlueLuma)), planes[1] + at);
    store((red - grey) * all(0.5F / (1 - kRedLuma)), planes[2] + at);
  }
}

}  // namespace sig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig {
namespace {

/// A function from 0 to 255, in steps that are fine enough for the steep start of sRGB's curve.
class LevelTable {
 public:
  explicit LevelTable(double (*curve)(double)) {
    for (std::size_t at = 0; at < table_.size(); ++at) {
      table_[at] = static_cast<float>(255 * curve(static_cast<double>(at) / (255 * kSteps)));
    }
  }

  FloatPlane operator()(FloatPlane plane) const {
    for (float& value : plane.samples()) {
      // Written so that a NaN gives zero. Nothing is negative, and lround() would be a call.
      // NOLINTNEXTLINE(bugprone-incorrect-roundings)
      value = table_[static_cast<int>((value > 0 ? std::min(value, 255.0F) : 0) * kSteps + 0.5F)];
    }
    return plane;
  }

 private:
  static constexpr int kSteps = 32;

  std::array<float, 255 * kSteps + 1> table_{};
};

/// Applies `basis`, a row for each coefficient, across and down each block.
FloatPlane transform_blocks(const FloatPlane& plane, const auto& basis) {
  using copies::kBlock;
  const auto along = [&](int length) {
    LineFilter transform{kBlock, 1, {}, {}};
    for (int line = 0; line < length; ++line) {
      const auto& weights = basis[line % kBlock];
      transform.first.push_back(line - line % kBlock);
      transform.weights.insert(transform.weights.end(), weights.begin(), weights.end());
    }
    return transform;
  };
  return filter(plane, along(plane.width()), along(plane.height()));
}

}  // namespace

HWY_EXPORT(split_row);
HWY_EXPORT(convert_to_ycbcr);

derivation::Channels derivation::channels_of(const Picture& picture, Pixel corner, Pixel size) {
  const int width = static_cast<int>(picture.size.width);
  const int height = static_cast<int>(picture.size.height);
  Channels channels = {{{size.x, size.y}, {size.x, size.y}, {size.x, size.y}}};
  const int stride = channels[0].stride();
  const int begin = std::clamp(-corner.x, 0, stride - 1);
  const int end = std::clamp(width - corner.x, begin + 1, stride);
  const std::size_t left = std::clamp(corner.x, 0, width - 1);

  for (int y = 0; y < size.y; ++y) {
    const std::size_t row = std::clamp(corner.y + y, 0, height - 1);
    HWY_DYNAMIC_DISPATCH(split_row)
    (&picture.rgb[3 * (row * width + left)], end - begin, channels[0][y] + begin,
     channels[1][y] + begin, channels[2][y] + begin);
    for (FloatPlane& channel : channels) {
      std::fill(channel[y], channel[y] + begin, channel[y][begin]);
      std::fill(channel[y] + end, channel[y] + stride, channel[y][end - 1]);
    }
  }
  return channels;
}

derivation::Channels derivation::to_ycbcr(Channels rgb) {
  HWY_DYNAMIC_DISPATCH(convert_to_ycbcr)(rgb);
  return rgb;
}

FloatPlane derivation::coded_chroma(const FloatPlane& interpolated) {
  // Interpolating and then halving smooths by 1, 6 and 1 eighths. This is the inverse of that.
  constexpr std::array kInverse = {-0.0061F, 0.0416F, -0.2426F, 1.4142F,
                                   -0.2426F, 0.0416F, -0.0061F};
  const auto along = [&](int length) {
    LineFilter sharpening{kInverse.size(), 1, {}, {}};
    for (int line = 0; line + kChromaMargin < length; ++line) {
      sharpening.first.push_back(line + (kChromaMargin / 2) - (sharpening.taps / 2));
      sharpening.weights.insert(sharpening.weights.end(), kInverse.begin(), kInverse.end());
    }
    return sharpening;
  };
  const FloatPlane halved = interpolated.halved();
  return filter(halved, along(halved.width()), along(halved.height()));
}

derivation::Channels derivation::to_full_range(Channels ycbcr) {
  for (int channel = 0; channel < 3; ++channel) {
    const float zero = channel == 0 ? 16 : 128;
    const float gain = channel == 0 ? kVideoLumaGain : kVideoChromaGain;
    for (float& sample : ycbcr[channel].samples()) {
      sample = (sample - zero) * gain;
    }
  }
  return ycbcr;
}

FloatPlane derivation::to_light(FloatPlane levels) {
  static const LevelTable table(srgb_light);
  return table(std::move(levels));
}

FloatPlane derivation::to_levels(FloatPlane light) {
  static const LevelTable table(srgb_level);
  return table(std::move(light));
}

FloatPlane derivation::block_dct(const FloatPlane& plane) {
  return transform_blocks(plane, copies::kCosines);
}

FloatPlane derivation::quarters_dct(const FloatPlane& plane) {
  using copies::kBlock;
  constexpr int kHalf = kBlock / 2;
  // Half of an even cosine over 8 samples is a cosine over 4.
  std::array<std::array<float, kBlock>, kBlock> basis{};
  for (int row = 0; row < kBlock; ++row) {
    for (int at = 0; at < kHalf; ++at) {
      basis[row][row % 2 * kHalf + at] =
          copies::kCosines[row - row % 2][at] * std::numbers::sqrt2_v<float>;
    }
  }

  FloatPlane result = transform_blocks(plane, basis);
  const auto butterfly = [](float& first, float& second) {
    const float sum = (first + second) / std::numbers::sqrt2_v<float>;
    second = (first - second) / std::numbers::sqrt2_v<float>;
    first = sum;
  };
  for (int y = 0; y < result.height(); y += kBlock) {
    for (int x = 0; x < result.width(); x += kBlock) {
      butterfly(result[y][x], result[y][x + 1]);
      butterfly(result[y + 1][x], result[y + 1][x + 1]);
      butterfly(result[y][x], result[y + 1][x]);
      butterfly(result[y][x + 1], result[y + 1][x + 1]);
    }
  }
  return result;
}

}  // namespace sig
#endif
