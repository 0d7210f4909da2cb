#include "libsig/match/copies/check/rescan.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "libsig/image/least_squares.hpp"
#include "libsig/match/copies/check/agreement.hpp"
#include "libsig/match/copies/check/thumbnail_colors.hpp"

namespace sig::copies {
namespace {

// Lighter levels may have been clipped.
constexpr float kHighlights = 235;
// A little over half a stop, in the logarithm of grey levels. Scanners expose more evenly.
constexpr float kMostGain = 0.18F;
// In levels: what noise and a camera's own curve leave, once its exposure is taken off.
constexpr float kLeastRetoning = 2.5F;
// Scans score from 0.965 up. Parallax keeps the closest shots by hand at about 0.95.
constexpr float kLeastFlatScore = 0.96F;
// Keeps the fits defined for a picture of one level.
constexpr float kToneDamping = 1e-4F;

/// How the tones of one picture follow from those of another.
struct Retoning {
  /// The change of exposure that comes nearest.
  float gain = 1;
  /// What that leaves, in levels: of the tone curve, and of the mean chroma.
  float curve = 0;
  float tint = 0;
};

Retoning retoning_of(const DecodedThumbnail& wide, const DecodedThumbnail& close,
                     const Affine& to_close) {
  // Noise and blur would flatten a curve that was fitted to single pixels.
  const FloatPlane first = wide.grey.halved().halved();
  const FloatPlane second = seen_from(wide.grey, close.grey, to_close).halved().halved();
  NormalEquations<1> exposure;
  NormalEquations<3> parabola;
  std::vector<float> levels;
  for (int y = 0; y < first.height(); ++y) {
    for (int x = 0; x < first.width(); ++x) {
      if (second[y][x] >= 0 && std::max(first[y][x], second[y][x]) < kHighlights) {
        const float level = levels.emplace_back(first[y][x] / kWhite);
        exposure.add({level}, second[y][x] / kWhite, 1);
        parabola.add({1, level, level * level}, second[y][x] / kWhite, 1);
      }
    }
  }

  const float gain = exposure.solve(kToneDamping)[0];
  const auto [offset, slope, bend] = parabola.solve(kToneDamping);
  float variance = 0;
  for (const float level : levels) {
    const float departure = kWhite * (offset + level * (slope - gain + level * bend));
    variance += departure * departure / static_cast<float>(levels.size());
  }

  Point tint;
  const std::vector<ColorPair> pairs =
      thumbnail_color_pairs(wide.thumbnail, close.thumbnail, to_close, {}, false);
  for (const ColorPair& pair : pairs) {
    tint += (pair.chroma[1] - pair.chroma[0] * gain) * (1 / static_cast<float>(pairs.size()));
  }
  return {gain, std::sqrt(variance), tint.length()};
}

}  // namespace

bool is_rescan(const DecodedThumbnail& wide, const DecodedThumbnail& close,
               const Affine& to_close) {
  const auto [gain, curve, tint] = retoning_of(wide, close, to_close);
  if (!(std::abs(std::log(gain)) < kMostGain && std::hypot(curve, tint) > kLeastRetoning)) {
    return false;
  }
  const std::optional<Agreement> agreement = judge(compare_tiles(wide, close, to_close), wide.grey);
  return agreement && agreement->score > kLeastFlatScore;
}

}  // namespace sig::copies
