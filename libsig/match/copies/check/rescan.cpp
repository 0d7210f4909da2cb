#include "libsig/match/copies/check/rescan.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "libsig/match/copies/check/agreement.hpp"
#include "libsig/match/copies/check/quantile.hpp"
#include "libsig/match/copies/check/thumbnail_colors.hpp"

namespace sig::copies {
namespace {

// In lighter places a colour may have been clipped.
constexpr float kHighlights = 200;
// An exposure scales the levels from about this far below black, by sRGB's curve or a plain power.
constexpr float kToe = 7;
// The tone curve is measured in so many bands of levels, each of at least so many places.
constexpr std::size_t kBands = 4;
constexpr std::size_t kLeastBand = 5;
// A little under one stop, in the logarithm of grey levels. Scanners expose more evenly.
constexpr float kMostGain = 0.27F;
// In levels: how far clipping may move the mean chroma, times that logarithm, and what noise and a
// camera's own curve leave once its exposure is taken off.
constexpr float kClippedTint = 60;
constexpr float kLeastRetoning = 2;
// Scans score from 0.965 up. Parallax keeps the closest shots by hand at about 0.95.
constexpr float kLeastFlatScore = 0.96F;

/// How the tones of one picture follow from those of another.
struct Retoning {
  /// The change of exposure that comes nearest.
  float gain = 1;
  /// What that leaves, in levels: of the tone curve, and of the mean chroma.
  float curve = 0;
  float tint = 0;
};

/// The levels of small squares in both pictures, from kToe below black, and darkest first. Noise
/// and blur would flatten a curve through single pixels.
std::vector<Point> level_pairs(const FloatPlane& wide, const FloatPlane& close) {
  const std::array halves{wide.halved(), close.halved()};
  const std::array quarters{halves[0].halved(), halves[1].halved()};
  std::vector<Point> pairs;
  for (int y = 0; y < quarters[0].height(); ++y) {
    for (int x = 0; x < quarters[0].width(); ++x) {
      const auto lightest = [&](const FloatPlane& half) {
        return std::max({half[2 * y][2 * x], half[2 * y][2 * x + 1], half[2 * y + 1][2 * x],
                         half[2 * y + 1][2 * x + 1]});
      };
      const Point levels{quarters[0][y][x], quarters[1][y][x]};
      if (levels.x >= 0 && levels.y >= 0 && lightest(halves[0]) < kHighlights &&
          lightest(halves[1]) < kHighlights) {
        pairs.push_back(levels + Point{kToe, kToe});
      }
    }
  }
  std::ranges::sort(pairs, {}, [](Point levels) { return levels.x + levels.y; });
  return pairs;
}

Retoning retoning_of(const DecodedThumbnail& wide, const DecodedThumbnail& close,
                     const Affine& to_close) {
  const std::vector<Point> levels =
      level_pairs(wide.grey, seen_from(wide.grey, close.grey, to_close));
  const std::size_t band_size = levels.size() / kBands;
  if (band_size < kLeastBand) {
    return {};
  }
  const auto median = [](std::span<const Point> some, const auto& measure) {
    std::vector<float> values(some.size());
    std::ranges::transform(some, values.begin(), measure);
    return quantile(std::move(values), 0.5F);
  };

  const float gain = median(levels, [](Point pair) { return pair.y / pair.x; });
  float variance = 0;
  for (std::size_t band = 0; band < kBands; ++band) {
    const float departure = median(std::span(levels).subspan(band * band_size, band_size),
                                   [&](Point pair) { return pair.y - gain * pair.x; });
    variance += departure * departure / kBands;
  }

  Point tint;
  const std::vector<ColorPair> pairs =
      thumbnail_color_pairs(wide.thumbnail, close.thumbnail, to_close, {});
  for (const ColorPair& pair : pairs) {
    tint += (pair.chroma[1] - pair.chroma[0] * gain) * (1 / static_cast<float>(pairs.size()));
  }
  return {gain, std::sqrt(variance), tint.length()};
}

}  // namespace

bool is_rescan(const DecodedThumbnail& wide, const DecodedThumbnail& close,
               const Affine& to_close) {
  const auto [gain, curve, tint] = retoning_of(wide, close, to_close);
  const float exposure = std::abs(std::log(gain));
  const float retoning = std::hypot(curve, std::max(0.0F, tint - kClippedTint * exposure));
  if (exposure > kMostGain || retoning < kLeastRetoning) {
    return false;
  }
  const std::optional<Agreement> agreement = judge(compare_tiles(wide, close, to_close), wide.grey);
  return agreement && agreement->score > kLeastFlatScore;
}

}  // namespace sig::copies
