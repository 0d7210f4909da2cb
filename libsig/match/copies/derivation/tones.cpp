#include "libsig/match/copies/derivation/tones.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>
#include <span>
#include <vector>

namespace sig::derivation {
namespace {

// Converting colours, and rounding down, shift all luma and all chroma by fewer levels.
constexpr std::array<float, 2> kMostToneShift = {0.65F, 1};
// Clipping and rounding change saturation and hue by a smaller share.
constexpr float kMostSaturation = 0.03F;
// Tones are compared in this many ranges of level, each of at least this many blocks.
constexpr std::size_t kToneRanges = 8;
constexpr std::size_t kLeastBlocksARange = 16;
// A region's side in pixels, and the most that its mean luma and chroma drift in a video codec.
constexpr int kRegionSide = 32;
constexpr std::array<float, 2> kMostDrift = {2.5F, 4};
// In a copy with little noise, it drifts by no more than this share of that, and this much more for
// each grey level of the noise.
constexpr float kLeastDrift = 0.4F;
constexpr float kDriftANoise = 0.5F;

float tone_shift(const Blocks& blocks, float rounding) {
  // Clipping the ringing at an edge shifts its mean by this share of its contrast.
  constexpr float kClipping = 0.02F;
  std::vector<const Block*> sorted;
  // A sample is enough. The step is odd so as not to follow columns.
  const std::size_t step = blocks.all.size() / 4096 | 1;
  for (std::size_t at = 0; at < blocks.all.size(); at += step) {
    sorted.push_back(&blocks.all[at]);
  }
  std::ranges::sort(sorted, {}, &Block::level);

  const std::size_t ranges =
      std::clamp<std::size_t>(sorted.size() / kLeastBlocksARange, 1, kToneRanges);
  float worst = 0;
  for (std::size_t range = 0; range < ranges; ++range) {
    const std::span part(sorted.begin() + range * sorted.size() / ranges,
                         sorted.begin() + (range + 1) * sorted.size() / ranges);
    const auto mean = [&](const auto& of) {
      return std::transform_reduce(part.begin(), part.end(), 0.0, std::plus(), of) / part.size();
    };
    const double shift = mean([](const Block* block) { return block->shift; });
    const double variance =
        mean([&](const Block* block) { return std::pow(block->shift - shift, 2); });
    const double contrast =
        mean([](const Block* block) { return std::sqrt(block->predicted) / 8; });
    // Rounding averages out, except over a plain ground.
    const double bias = rounding * mean([](const Block* block) { return block->predicted < 64; });
    const double chance = 2 * std::sqrt(variance / part.size());
    worst = std::max<float>(worst, std::abs(shift) - bias - chance - kClipping * contrast);
  }
  return worst;
}

/// How far the copy's saturation or hues have changed: the slope of its chroma's error over the
/// chroma, as complex numbers.
float chroma_shift(const Residual& residual, float rounding, float noise) {
  // Chroma that varies by less than the root of this is mostly rounding.
  constexpr double kLeastVariance = 18;
  const auto chroma = [&](std::size_t at, float Block::*part) {
    return std::complex<double>(residual.channels[1].all[at].*part,
                                residual.channels[2].all[at].*part);
  };
  const std::size_t count = residual.channels[1].all.size();
  std::complex<double> mean;
  for (std::size_t at = 0; at < count; ++at) {
    mean += chroma(at, &Block::level) / static_cast<double>(count);
  }

  std::complex<double> covariance;
  double variance = 0;
  for (std::size_t at = 0; at < count; ++at) {
    covariance += chroma(at, &Block::shift) * std::conj(chroma(at, &Block::level) - mean);
    variance += std::norm(chroma(at, &Block::level) - mean) + kLeastVariance;
  }
  const double spread = std::sqrt(variance / (2 * count));
  std::complex<double> slope = covariance / variance;
  // A codec that drops chroma fades the colours, but turns no hue.
  slope += std::clamp(-slope.real(), 0.0, noise / 8 / spread);
  return static_cast<float>(std::abs(slope) / (kMostSaturation + rounding / 2 / spread));
}

/// The largest mean shift of any square of `side` blocks, beyond `rounding`.
float drift(const Blocks& blocks, int side, float rounding) {
  const Pixel size{std::min(side, blocks.across), std::min(side, blocks.down)};
  float worst = 0;
  for (int top = 0; top + size.y <= blocks.down; top += side / 2) {
    for (int left = 0; left + size.x <= blocks.across; left += side / 2) {
      float sum = 0;
      for (int y = top; y < top + size.y; ++y) {
        for (int x = left; x < left + size.x; ++x) {
          const float shift = blocks.at(x, y).shift;
          sum += shift - std::clamp(shift, -rounding, rounding);
        }
      }
      worst = std::max(worst, std::abs(sum));
    }
  }
  return worst / static_cast<float>(size.x * size.y);
}

}  // namespace

ToneShifts tone_shifts_in(const Residual& residual, const Noise& noise) {
  ToneShifts shifts{.chroma = chroma_shift(residual, residual.bounds[1].mean_error, noise.chroma)};
  const float leeway = std::min(kLeastDrift + kDriftANoise * noise.unexplained, 1.0F);
  for (int channel = 0; channel < 3; ++channel) {
    const Blocks& blocks = residual.channels[channel];
    const float rounding = residual.bounds[std::min(channel, 1)].mean_error;
    float& whole = channel == 0 ? shifts.luma : shifts.chroma;
    whole = std::max(whole, tone_shift(blocks, rounding) / kMostToneShift[std::min(channel, 1)]);
    const float drifted = drift(blocks, kRegionSide / (channel == 0 ? 8 : 16), rounding);
    shifts.region = std::max(shifts.region, drifted / (leeway * kMostDrift[std::min(channel, 1)]));
  }
  return shifts;
}

}  // namespace sig::derivation
