#include "libsig/match/copies/full_size/spectrum.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "libsig/image/color.hpp"

namespace sig {
namespace {

constexpr int kBands = std::tuple_size_v<Spectrum>;
// Runs of pixels are read across and down, from each point of a grid with this many a side.
constexpr int kRunLength = 2 * kBands;
constexpr int kRunsASide = 28;
constexpr float kStepsAnOctave = 6;
constexpr float kUnitPower = 60;
// The power just past a smaller picture's limit, over that well below it.
constexpr float kCliff = 0.2F;
// Enlarging leaves the original 1.6 to 3 times as crisp, and shrinking the copy 0.4 to 1.3 times.
constexpr float kCrisper = 1.5F;
// Less power than this may be only the noise of compression.
constexpr float kLeastPower = 200;

/// A cosine and a sine for each band.
using Waves = std::array<float, 2 * kBands>;

/// For each pixel of a run, under a Hann window.
std::vector<Waves> make_waves() {
  std::vector<Waves> waves(kRunLength);
  for (int at = 0; at < kRunLength; ++at) {
    const double turn = 2 * std::numbers::pi * (at + 0.5) / kRunLength;
    const double window = (1 - std::cos(turn)) / 2;
    for (int band = 0; band < kBands; ++band) {
      waves[at][band] = static_cast<float>(window * std::cos((band + 1) * turn));
      waves[at][kBands + band] = static_cast<float>(window * std::sin((band + 1) * turn));
    }
  }
  return waves;
}

/// The mean power from `low` to `high`, where 1 is the finest.
float power_within(const Spectrum& spectrum, float low, float high) {
  constexpr int kSamples = 8;
  float sum = 0;
  for (int at = 0; at < kSamples; ++at) {
    const float fineness = low + (high - low) * (static_cast<float>(at) + 0.5F) / kSamples;
    const float band = std::clamp(fineness * kBands - 1, 0.0F, kBands - 1.001F);
    const int below = static_cast<int>(band);
    sum += std::exp2(std::lerp(spectrum[below], spectrum[below + 1], band - std::floor(band)) /
                         kStepsAnOctave -
                     kUnitPower / kStepsAnOctave);
  }
  return sum / kSamples;
}

}  // namespace

Spectrum spectrum_of(const Picture& picture) {
  const std::size_t width = picture.size.width;
  const std::size_t height = picture.size.height;
  if (std::min(width, height) < kRunLength) {
    return {};
  }

  static const std::vector<Waves> waves = make_waves();
  Waves powers{};
  const auto add_run = [&](std::size_t first, std::size_t step) {
    Waves sums{};
    for (int at = 0; at < kRunLength; ++at) {
      const float level = luma(&picture.rgb[3 * (first + at * step)]);
      for (std::size_t wave = 0; wave < sums.size(); ++wave) {
        sums[wave] += level * waves[at][wave];
      }
    }
    for (std::size_t wave = 0; wave < sums.size(); ++wave) {
      powers[wave] += sums[wave] * sums[wave];
    }
  };
  for (std::size_t run = 0; run < kRunsASide * kRunsASide; ++run) {
    // Every run has a line of its own, and its middle is at the same place in a copy of any size.
    const auto line = [&](std::size_t length) { return run * length / (kRunsASide * kRunsASide); };
    const auto start = [&](std::size_t length) {
      const std::size_t middle = (2 * (run % kRunsASide) + 1) * length / (2 * kRunsASide);
      return std::clamp<std::size_t>(middle, kBands, length - kBands) - kBands;
    };
    add_run(line(height) * width + start(width), 1);
    add_run(start(height) * width + line(width), width);
  }

  Spectrum spectrum{};
  for (int band = 0; band < kBands; ++band) {
    const float power = (powers[band] + powers[kBands + band]) / (kRunsASide * kRunsASide);
    spectrum[band] = static_cast<std::uint8_t>(
        std::clamp(kUnitPower + kStepsAnOctave * std::log2(power + 1e-3F), 1.0F, 255.0F));
  }
  return spectrum;
}

bool lacks_detail(const Spectrum& large, float zoom) {
  return large.front() != 0 && power_within(large, 1.1F / zoom, 1.4F / zoom) <
                                   kCliff * power_within(large, 0.5F / zoom, 0.8F / zoom);
}

bool is_crisper(const Spectrum& small, const Spectrum& large, float zoom) {
  // Each against its own coarser detail, which neither contrast nor the choice of runs changes.
  const auto crispness = [](const Spectrum& spectrum, float limit) {
    return power_within(spectrum, 0.8F * limit, limit) /
           power_within(spectrum, 0.35F * limit, 0.55F * limit);
  };
  return power_within(small, 0.8F, 1) > kLeastPower &&
         crispness(small, 1) > kCrisper * crispness(large, 1 / zoom);
}

}  // namespace sig
