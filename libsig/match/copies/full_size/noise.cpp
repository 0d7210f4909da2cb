#include "libsig/match/copies/full_size/noise.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "libsig/match/copies/check/quantile.hpp"

namespace sig::copies {
namespace {

// So many squares each way are read, of this side.
constexpr int kSquaresASide = 16;
constexpr int kSampleSide = 13;
// Noise is measured between pixels this far apart. Encoders keep such coarse detail best.
constexpr int kLag = 3;
// The share of white noise's variance that this and a registration's blur let through.
constexpr float kPassed = 0.345F;
// Black and white clip the noise, within this many levels.
constexpr float kClipped = 10;
// A camera encodes all its frames alike: their coding noises are within this ratio.
constexpr float kSameEncoder = 1.2F;
// Encoding a picture twice in one way leaves less than this share of the coding noise. Each grey
// level between their tones adds the second, as they round apart, until they are independent.
constexpr float kReencoding = 0.25F;
constexpr float kReencodingALevel = 0.1F;
constexpr float kMostReencoding = 2;
// It also leaves their ratio of contrasts in doubt by this much.
constexpr float kContrastDoubtALevel = 0.0025F;
// A video codec predicts the level, so tones this near do not make it round apart. Its quality is
// not known, but two frames have noises of their own within this ratio.
constexpr float kPredictedTones = 12;
constexpr float kSameNoise = 1.8F;
// A coarse JPEG leaves more noise than this, and this many times the blockiness of its source.
constexpr float kCrushingNoise = 4;
constexpr float kFarBlockier = 1.25F;

/// Mean products of the detail in a square.
struct Moments {
  float fixed = 0;
  float moving = 0;
  float both = 0;

  /// Which independent noise does not bias, since it is uncorrelated with the difference.
  float of_sum() const { return fixed + moving + 2 * both; }
};

Moments moments_of(const std::array<FloatPlane, 2>& planes, float gain) {
  constexpr int kBegin = Registration::kRim;
  constexpr int kCount = kSampleSide - kLag;
  Moments sums;
  for (int y = kBegin; y < kBegin + kCount; ++y) {
    for (int x = kBegin; x < kBegin + kCount; ++x) {
      const auto detail = [&](const FloatPlane& of) {
        return (of[y][x] - of[y][x + kLag] - of[y + kLag][x] + of[y + kLag][x + kLag]) / kCount;
      };
      const float fixed = detail(planes[0]) * (1 - gain / 2);
      const float moving = detail(planes[1]) * (1 + gain / 2);
      sums = {sums.fixed + fixed * fixed, sums.moving + moving * moving,
              sums.both + fixed * moving};
    }
  }
  return sums;
}

/// The steps between rows at the edges of a JPEG's blocks, over those in their middles.
float blockiness(const Pyramid::Layer& layer) {
  constexpr int kBlockSide = 8;
  const auto step_above = [&](int y) {
    return std::transform_reduce(layer[y], layer[y] + layer.width(), layer[y - 1], 0, std::plus(),
                                 [](int a, int b) { return std::abs(a - b); });
  };
  float edges = 1;
  float middles = 1;
  for (int y = kBlockSide; y < layer.height(); y += kBlockSide) {
    edges += static_cast<float>(step_above(y));
    middles += static_cast<float>(step_above(y - kBlockSide / 2));
  }
  return edges / middles;
}

}  // namespace

bool is_one_crushed(const Registration& registration, const Residual& residual) {
  if (residual.noise < kCrushingNoise) {
    return false;
  }
  const auto [less, more] = std::minmax({blockiness(registration.fixed().greys().front()),
                                         blockiness(registration.moving().greys().front())});
  return more > kFarBlockier * less;
}

bool have_independent_noise(const Registration& registration, const Residual& residual) {
  const auto [finer, coarser] =
      std::minmax({registration.fixed().coding_noise(), registration.moving().coding_noise()});
  const bool is_video = registration.fixed().is_by_video_codec();
  if (coarser > kSameEncoder * finer || is_one_crushed(registration, residual) ||
      (is_video && registration.fixed().format() != registration.moving().format())) {
    return false;
  }

  constexpr int kCut = kSampleSide + 2 * Registration::kRim;
  const Pyramid::Layer& layer = registration.fixed().greys().front();
  const Pyramid::Layer& partner = registration.partner_of(layer);
  const Pixel count{std::min(kSquaresASide, layer.width() / kCut),
                    std::min(kSquaresASide, layer.height() / kCut)};

  std::vector<Moments> squares;
  for (int at = 0; at < count.x * count.y; ++at) {
    const Pixel corner{at % count.x * layer.width() / count.x,
                       at / count.x * layer.height() / count.y};
    const auto planes = registration.cut(layer, partner, corner, {kCut, kCut});
    const auto [darker, lighter] =
        std::minmax(planes[0][kCut / 2][kCut / 2], planes[1][kCut / 2][kCut / 2]);
    if (darker > kClipped && lighter < 255 - kClipped) {
      const float level = (darker + lighter) / 2;
      const float gain = tone_gap(residual.overall, level + 1) - tone_gap(residual.overall, level);
      squares.push_back(moments_of(planes, gain));
    }
  }
  if (std::ssize(squares) < kSquaresASide) {
    return false;
  }

  // In the flattest quarter, no error of the tones or the registration passes for noise. A video
  // codec smooths that quarter, and keeps noise only amid texture.
  std::ranges::sort(squares, {}, &Moments::of_sum);
  const float doubt = 1 + kContrastDoubtALevel * residual.retoning;
  const std::size_t quarter = squares.size() / 4;
  std::array<std::vector<float>, 2> own;
  for (const auto& [fixed, moving, both] :
       std::span(squares).subspan(is_video ? quarter : 0, is_video ? 2 * quarter : quarter)) {
    const float contrast = std::fmin(std::fmax(std::sqrt(fixed / moving), 1 / doubt), doubt);
    own[0].push_back(fixed / contrast - both);
    own[1].push_back(moving * contrast - both);
  }

  const float retoning = std::max(residual.retoning - (is_video ? kPredictedTones : 0), 0.0F);
  const float share = finer < coarser
                          ? kMostReencoding
                          : std::min(kReencoding + kReencodingALevel * retoning, kMostReencoding);
  const auto [less, more] = std::minmax({quantile(own[0], 0.5F), quantile(own[1], 0.5F)});
  return less > share * kPassed * coarser * coarser && (!is_video || more < kSameNoise * less);
}

NoiseSamples sample_noise(const Registration& registration, const Residual& residual) {
  constexpr int kAcross = 16;
  constexpr int kDown = std::tuple_size_v<NoiseSamples> / kAcross;
  // In ninths of a level. More is a change, and not noise.
  constexpr float kMostNoise = 60;
  const Pyramid::Layer& fixed = registration.fixed().greys().front();
  const Pyramid::Layer& moving = registration.moving().greys().front();
  const auto square_at = [&](int left, int top) {
    float sum = 0;
    for (int at = 0; at < kLag * kLag; ++at) {
      const Pixel pixel{left + at % kLag, top + at / kLag};
      const float a = fixed[pixel.y][pixel.x];
      const float b = moving[pixel.y][pixel.x];
      sum += a - b - tone_gap(residual.overall, (a + b) / 2);
    }
    return registration.is_first_fixed() ? sum : -sum;
  };

  NoiseSamples samples{};
  for (int at = 0; at < kAcross * kDown; ++at) {
    const int left = (2 * (at % kAcross) + 1) * (fixed.width() - 2 * kLag) / (2 * kAcross);
    const int top = (2 * (at / kAcross) + 1) * (fixed.height() - kLag) / (2 * kDown);
    const float step = square_at(left, top) - square_at(left + kLag, top);
    samples[at] = static_cast<std::int8_t>(std::fmin(std::fmax(step, -kMostNoise), kMostNoise));
  }
  return samples;
}

}  // namespace sig::copies
