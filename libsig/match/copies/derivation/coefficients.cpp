#include "libsig/match/copies/derivation/coefficients.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "libsig/decode/coded_webp.hpp"
#include "libsig/decode/jpeg/standard_steps.hpp"
#include "libsig/image/color.hpp"
#include "libsig/match/copies/derivation/tiles.hpp"

namespace sig::derivation {
namespace {

// In a flat block all pixels round the same way, by up to half a level.
constexpr float kMeanRounding = kBlock / 2.0F;
// libwebp rounds towards its prediction, and so errs by up to this share of a step. The means of a
// block's quarters may all err one way, which adds up to the next.
constexpr float kVp8Error = 0.58F;
constexpr float kVp8ErrorOfMeans = 1.2F;
// Where its prediction is good it errs less: on average, as plain rounding to this share of a step.
constexpr float kVp8UsualError = 0.75F;
// Subsampled chroma pushes a colour beyond its range by about this much, at any quality.
constexpr float kChromaOvershoot = 24;
// Of the projected gradient descent, which converges for any rate below 2.
constexpr int kDescentSteps = 12;
constexpr float kDescentRate = 1.8F;
// It stops at a step that leaves this share of the excess, as in an edited block.
constexpr float kLeastProgress = 0.97F;

/// The product of two matrices of 8 × 8.
Coefficients times(const Coefficients& left, const Coefficients& right) {
  Coefficients product{};
  for (int row = 0; row < kBlock; ++row) {
    for (int inner = 0; inner < kBlock; ++inner) {
#pragma GCC unroll 1
      for (int column = 0; column < kBlock; ++column) {
        product[row * kBlock + column] +=
            left[row * kBlock + inner] * right[inner * kBlock + column];
      }
    }
  }
  return product;
}

/// The DCT's matrix, and its transpose.
std::array<Coefficients, 2> make_transforms() {
  std::array<Coefficients, 2> both{};
  for (int at = 0; at < kCoefficients; ++at) {
    both[0][at] = copies::kCosines[at / kBlock][at % kBlock];
    both[1][at] = copies::kCosines[at % kBlock][at / kBlock];
  }
  return both;
}

/// How far below and above what a file shows each sample of a block may have been coded.
struct Leeway {
  Coefficients below{};
  Coefficients above{};
};

/// Whether a square lies inside the picture, and has no colour at an end of its range.
bool is_unclipped(const Picture& picture, Pixel corner, int side) {
  const auto [width, height] = picture.size;
  if (std::min(corner.x, corner.y) < 0 || std::cmp_greater(corner.x + side, width) ||
      std::cmp_greater(corner.y + side, height)) {
    return false;
  }
  // Adding one turns 255 into 0, and 0 into 1.
  std::uint8_t least = UINT8_MAX;
  for (int y = corner.y; y < corner.y + side; ++y) {
    const std::uint8_t* row = &picture.rgb[3 * (std::size_t{width} * y + corner.x)];
    for (int at = 0; at < 3 * side; ++at) {
      least = std::min(least, static_cast<std::uint8_t>(row[at] + 1));
    }
  }
  return least > 1;
}

Leeway leeway_of(const Picture& picture, Pixel corner, int channel, float most) {
  // What red, green and blue add to each channel. Chroma's are halved, since its steps are coarse.
  constexpr std::array<std::array<float, 3>, 3> kShares = {
      {{kRedLuma, kGreenLuma, kBlueLuma}, {-0.084F, -0.166F, 0.25F}, {0.25F, -0.209F, -0.041F}}};
  const int step = channel == 0 ? 1 : 2;
  Leeway leeway;
  for (int at = 0; at < kCoefficients; ++at) {
    const auto x = static_cast<std::uint32_t>(corner.x + at % kBlock * step);
    const auto y = static_cast<std::uint32_t>(corner.y + at / kBlock * step);
    if (x >= picture.size.width || y >= picture.size.height) {
      leeway.below[at] = leeway.above[at] = most;
      continue;
    }

    const std::uint8_t* pixel = &picture.rgb[3 * (std::size_t{y} * picture.size.width + x)];
    const bool is_tinted = channel == 0 && (pixel[0] != pixel[1] || pixel[1] != pixel[2]);
    const float overshoot = is_tinted ? std::max(most, kChromaOvershoot) : most;
    for (int color = 0; color < 3; ++color) {
      const int outward = int{pixel[color] == 255} - int{pixel[color] == 0};
      const float reach = static_cast<float>(outward) * overshoot * kShares[channel][color];
      leeway.below[at] += std::max(-reach, 0.0F);
      leeway.above[at] += std::max(reach, 0.0F);
    }
  }
  return leeway;
}

}  // namespace

Bounds::Bounds(const Rendition& copy, int channel, int earlier_quality) {
  const auto& own = copy.quantisation.steps[std::min(channel, 1)];
  const auto earlier = earlier_quality > 0 ? standard_steps(earlier_quality, channel > 0)
                                           : std::array<int, kCoefficients>{};
  for (int at = 0; at < kCoefficients; ++at) {
    steps[at] = static_cast<float>(std::max<int>(own[at], earlier[at]));
    errors[at] = static_cast<float>(own[at] + earlier[at]) / 2 + kPixelRounding;
  }
  mean_error = (errors[0] - kPixelRounding) / kBlock;
  errors[0] += steps[0] == 0 && copy.is_lossless ? 0 : kMeanRounding;
  pixel_error = std::reduce(steps.begin(), steps.end()) / kCoefficients / 2;
}

Bounds::Bounds(const Quantisation& webp, int channel, Pixel place) {
  const auto [width, height] = webp.vp8_planes.size;
  const std::size_t x = std::clamp<int>(place.x, 0, static_cast<int>(width) - 1);
  const std::size_t y = std::clamp<int>(place.y, 0, static_cast<int>(height) - 1);
  const int index = webp.vp8_planes.alpha[y * width + x];
  const float step = channel == 0 ? kVideoLumaGain * vp8_step(index)
                                  : kVideoChromaGain * vp8_step(index + webp.vp8_chroma_offset);
  steps.fill(kVp8UsualError * step);
  errors.fill(kVp8Error * step + kPixelRounding);
  for (const int mean : {0, 1, kBlock, kBlock + 1}) {
    errors[mean] = kVp8ErrorOfMeans * step + kMeanRounding;
  }
}

Coefficients as_coded(const Coefficients& predicted, const Coefficients& found,
                      const Bounds& bounds, const Picture& picture, Pixel corner, int channel) {
  if (is_unclipped(picture, corner, channel == 0 ? kBlock : 2 * kBlock)) {
    return found;
  }

  const Leeway leeway = leeway_of(picture, corner, channel, bounds.pixel_error);
  static const std::array<Coefficients, 2> transforms = make_transforms();
  Coefficients hidden{};
  Coefficients coded = found;
  float left = INFINITY;
  for (int step = 0; step < kDescentSteps; ++step) {
    Coefficients excess;
    for (int at = 0; at < kCoefficients; ++at) {
      const float error = coded[at] - predicted[at];
      excess[at] = error - std::min(std::max(error, -bounds.errors[at]), bounds.errors[at]);
    }
    const float before = std::exchange(left, sum_of([&](int at) { return square(excess[at]); }));
    if (left < 1 || left > kLeastProgress * before) {
      break;
    }

    const Coefficients slopes = times(transforms[1], times(excess, transforms[0]));
    for (int at = 0; at < kCoefficients; ++at) {
      const float wanted = hidden[at] - kDescentRate * slopes[at];
      hidden[at] = std::min(std::max(wanted, -leeway.below[at]), leeway.above[at]);
    }
    coded = times(transforms[0], times(hidden, transforms[1]));
    std::ranges::transform(coded, found, coded.begin(), std::plus());
  }
  return coded;
}

}  // namespace sig::derivation
