#include "libsig/match/copies/derivation/tones.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

namespace sig::derivation {
namespace {

// In grey levels. Converting colours, and rounding down, shift all pixels alike by less.
constexpr float kMostToneShift = 1;
// Clipping and rounding change saturation by a smaller share.
constexpr float kMostSaturation = 0.035F;
// Tones are compared in this many ranges of level, each of at least this many blocks.
constexpr std::size_t kToneRanges = 8;
constexpr std::size_t kLeastBlocksARange = 16;
// A region's side in pixels, and the most that its mean luma and chroma drift in a video codec.
constexpr int kRegionSide = 32;
constexpr std::array<float, 2> kMostDrift = {2.5F, 4};

/// The most that rounding its mean has shifted a block, in grey levels.
float mean_rounding(const Rendition& copy, int channel) {
  return static_cast<float>(copy.quantisation.steps[std::min(channel, 1)][0]) / 16;
}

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
  return worst / kMostToneShift;
}

/// How much more or less saturated the copy is: the slope of its chroma's error over the chroma.
float saturation_shift(const Residual& residual, float rounding, float noise) {
  // Chroma that varies by less than the root of this is mostly rounding.
  constexpr double kLeastVariance = 9;
  Ratio slope;
  for (const Blocks& blocks : std::span(residual.channels).subspan(1)) {
    double mean = 0;
    for (const Block& block : blocks.all) {
      mean += block.level / static_cast<double>(blocks.all.size());
    }
    for (const Block& block : blocks.all) {
      slope.over += block.shift * (block.level - mean);
      slope.under += std::pow(block.level - mean, 2) + kLeastVariance;
    }
  }
  const double spread = std::sqrt(slope.under / (2 * residual.channels[1].all.size()));
  const double most =
      kMostSaturation + rounding / 2 / spread + (slope.over < 0 ? noise / 8 / spread : 0);
  return static_cast<float>(std::abs(slope.value(0)) / most);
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

ToneShifts tone_shifts_in(const Residual& residual, const Rendition& copy, float chroma_noise) {
  ToneShifts shifts{.chroma = saturation_shift(residual, mean_rounding(copy, 1), chroma_noise)};
  for (int channel = 0; channel < 3; ++channel) {
    const Blocks& blocks = residual.channels[channel];
    const float rounding = mean_rounding(copy, channel);
    float& whole = channel == 0 ? shifts.luma : shifts.chroma;
    whole = std::max(whole, tone_shift(blocks, rounding));
    const float drifted = drift(blocks, kRegionSide / (channel == 0 ? 8 : 16), rounding);
    shifts.region = std::max(shifts.region, drifted / kMostDrift[std::min(channel, 1)]);
  }
  return shifts;
}

}  // namespace sig::derivation
