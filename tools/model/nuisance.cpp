#include "tools/model/nuisance.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace model_tool {
namespace {

/// The spreads of the logarithms of two changes of exposure, as between two shots of one scene.
constexpr float kGammaSpread = 0.2F;
constexpr float kGainSpread = 0.15F;

Square mirrored_and_reexposed(Square square, std::mt19937& random) {
  const float gamma = std::lognormal_distribution(0.0F, kGammaSpread)(random);
  const float gain = std::lognormal_distribution(0.0F, kGainSpread)(random);
  std::array<std::uint8_t, 256> curve{};
  for (std::size_t level = 0; level < curve.size(); ++level) {
    curve[level] = std::min(255 * gain * std::pow(level / 255.0F, gamma), 255.0F);
  }

  const std::vector<std::uint8_t> source = square.picture.rgb;
  for (std::size_t at = 0; at < source.size(); ++at) {
    const std::size_t pixel = at / 3;
    const std::size_t opposite = pixel - 2 * (pixel % sig::kSide) + sig::kSide - 1;
    square.picture.rgb[at] = curve[source[3 * opposite + at % 3]];
  }
  return square;
}

/// Gives every other picture a thin black or white frame, as scans and screenshots have.
Square sometimes_framed(Square square, std::mt19937& random) {
  const std::size_t width = random() % 2 == 0 ? 0 : 1 + random() % 3;
  const std::uint8_t level = random() % 2 == 0 ? 0 : 255;
  const auto is_outer = [&](std::size_t at) { return at < width || at >= sig::kSide - width; };
  for (std::size_t at = 0; at < square.picture.rgb.size(); ++at) {
    if (is_outer(at / 3 % sig::kSide) || is_outer(at / 3 / sig::kSide)) {
      square.picture.rgb[at] = level;
    }
  }
  return square;
}

}  // namespace

Square with_nuisances(const Square& square, std::mt19937& random) {
  return sometimes_framed(mirrored_and_reexposed(square, random), random);
}

}  // namespace model_tool
