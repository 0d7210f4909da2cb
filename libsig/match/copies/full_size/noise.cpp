#include "libsig/match/copies/full_size/noise.hpp"

#include <algorithm>
#include <cmath>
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
constexpr float kMostReencoding = 1.2F;
// It also leaves their ratio of contrasts in doubt by this much.
constexpr float kContrastDoubtALevel = 0.0025F;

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

}  // namespace

bool have_independent_noise(const Registration& registration, const Residual& residual) {
  const auto [finer, coarser] =
      std::minmax({registration.fixed().coding_noise(), registration.moving().coding_noise()});
  if (coarser > kSameEncoder * finer) {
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

  // In the flattest quarter, no error of the tones or the registration passes for noise.
  std::ranges::sort(squares, {}, &Moments::of_sum);
  const float doubt = 1 + kContrastDoubtALevel * residual.retoning;
  std::array<std::vector<float>, 2> own;
  for (const auto& [fixed, moving, both] : std::span(squares).first(squares.size() / 4)) {
    const float contrast = std::fmin(std::fmax(std::sqrt(fixed / moving), 1 / doubt), doubt);
    own[0].push_back(fixed / contrast - both);
    own[1].push_back(moving * contrast - both);
  }

  const float share =
      finer < coarser
          ? kMostReencoding
          : std::min(kReencoding + kReencodingALevel * residual.retoning, kMostReencoding);
  return std::min(quantile(own[0], 0.5F), quantile(own[1], 0.5F)) >
         share * kPassed * coarser * coarser;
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
      const float a = fixed[top + at / kLag][left + at % kLag];
      const float b = moving[top + at / kLag][left + at % kLag];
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
