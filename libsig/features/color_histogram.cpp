#include "libsig/features/color_histogram.hpp"

#include <algorithm>
#include <cmath>

namespace sig {
namespace {

/// An a or b of this size lies halfway from grey to the outermost bin.
constexpr float kHalfwayOpponent = 20 * kLabScale;

/// Where each sample lies among `bins` bins, given where it lies from 0 to 1.
template <typename Fraction>
std::vector<float> bin_positions(const ShortPlane& plane, int bins, Fraction fraction) {
  std::vector<float> positions(plane.samples().size());
  std::ranges::transform(plane.samples(), positions.begin(),
                         [&](std::int16_t sample) { return fraction(sample) * (bins - 1); });
  return positions;
}

}  // namespace

ColorHistogram color_histogram(const Lab& lab) {
  const auto opponent = [](float value) {
    return 0.5F + 0.5F * value / (std::abs(value) + kHalfwayOpponent);
  };
  const auto lightness = bin_positions(lab.lightness, kLightnessBins, [](std::int16_t value) {
    return std::clamp<std::int16_t>(value, 0, 255) / 255.5F;
  });
  const auto a = bin_positions(lab.a, kOpponentBins, opponent);
  const auto b = bin_positions(lab.b, kOpponentBins, opponent);

  ColorHistogram histogram{};
  const float share = 1.0F / a.size();
  for (std::size_t at = 0; at < a.size(); ++at) {
    const int lightness_bin = lightness[at];
    const int a_bin = a[at];
    const int b_bin = b[at];
    const std::array lightness_weights{share * (lightness_bin + 1 - lightness[at]),
                                       share * (lightness[at] - lightness_bin)};
    const std::array a_weights{a_bin + 1 - a[at], a[at] - a_bin};
    const std::array b_weights{b_bin + 1 - b[at], b[at] - b_bin};
    float* corner = &histogram[(lightness_bin * kOpponentBins + a_bin) * kOpponentBins + b_bin];
    for (int i = 0; i < 2; ++i) {
      for (int j = 0; j < 2; ++j) {
        for (int k = 0; k < 2; ++k) {
          corner[(i * kOpponentBins + j) * kOpponentBins + k] +=
              lightness_weights[i] * a_weights[j] * b_weights[k];
        }
      }
    }
  }
  return histogram;
}

}  // namespace sig
