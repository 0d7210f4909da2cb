#include "libsig/match/copies/full_size/grounds.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "libsig/image/color.hpp"
#include "libsig/image/shrinker.hpp"
#include "libsig/match/copies/check/quantile.hpp"
#include "libsig/match/copies/full_size/full_size_check.hpp"
#include "libsig/match/copies/search/find_copies.hpp"

namespace sig {
namespace {

// A ground is sampled at so many places a side.
constexpr int kGroundSamples = 48;
// Lossy alpha is this far from zero where nothing is drawn.
constexpr int kClear = 2;

/// The sample of `layer` at `place` in its file's unit frame, if that is inside.
std::optional<std::uint8_t> sample_at(const BytePlane& layer, const Affine& to_layer, Point place) {
  const Point at = to_layer(place) + Point{0.5F, 0.5F};
  const bool is_inside = at.x >= 0 && at.y >= 0 && at.x < static_cast<float>(layer.width()) &&
                         at.y < static_cast<float>(layer.height());
  return is_inside ? std::optional(layer[static_cast<int>(at.y)][static_cast<int>(at.x)])
                   : std::nullopt;
}

/// The median colour of `flat` where `cutout` is clear. Failing that, the cut-out's own ground.
Pyramid::Ground ground_behind(const Pyramid& cutout, const Pyramid& flat, const Affine& to_flat) {
  const Affine from_grid = to_pixels(kGroundSamples, kGroundSamples).inverse();
  const std::array layers{&flat.greys().front(), &flat.blue(), &flat.red()};
  Pyramid::Ground ground = cutout.ground();
  for (std::size_t channel = 0; channel < layers.size(); ++channel) {
    std::vector<float> levels;
    for (int at = 0; at < kGroundSamples * kGroundSamples; ++at) {
      const Point place = from_grid(as_point({at % kGroundSamples, at / kGroundSamples}));
      const auto alpha = sample_at(cutout.alpha(), cutout.greys().front().to_pixels, place);
      const auto level = sample_at(*layers[channel], layers[channel]->to_pixels, to_flat(place));
      if (alpha && *alpha <= kClear && level) {
        levels.push_back(*level);
      }
    }
    if (!levels.empty()) {
      ground[channel] = copies::quantile(std::move(levels), 0.5F);
    }
  }
  return ground;
}

/// What the picture would have been indexed by, were it opaque.
CopySignature signature_of(const Pyramid& pyramid, bool is_png) {
  const auto shrunk = [](const Pyramid::Layer& layer) {
    const Extent extent{layer.to_pixels.xx, layer.to_pixels.yy};
    const Extent held{std::min<double>(extent.width, layer.width()),
                      std::min<double>(extent.height, layer.height())};
    return shrink(layer[0], layer.stride(), held, 1, {kSide, kSide}).samples;
  };
  const Pyramid::Layer& full = pyramid.greys().front();
  const std::vector<std::uint8_t> greys = shrunk(full);
  const std::vector<std::uint8_t> blues = shrunk(pyramid.blue());
  const std::vector<std::uint8_t> reds = shrunk(pyramid.red());

  Decoded decoded{
      {{kSide, kSide}, {}},
      {static_cast<std::uint32_t>(full.width()), static_cast<std::uint32_t>(full.height())},
      is_png ? Format::kPng : Format::kNone};
  for (std::size_t at = 0; at < greys.size(); ++at) {
    const float grey = greys[at];
    const float blue = grey + 2 * (1 - kBlueLuma) * (static_cast<float>(blues[at]) - kNeutral);
    const float red = grey + 2 * (1 - kRedLuma) * (static_cast<float>(reds[at]) - kNeutral);
    for (const float level : {red, (grey - kRedLuma * red - kBlueLuma * blue) / kGreenLuma, blue}) {
      decoded.picture.rgb.push_back(std::lround(std::clamp(level, 0.0F, 255.0F)));
    }
  }
  return copy_signature(decoded, decoded.picture);
}

Findings check_opaque(const Pyramid& example, const Pyramid& other, const Doubt& doubt) {
  return example.has_pixels_of(other) ? Findings{.is_same = true}
                                      : check_full_size(example, other, doubt);
}

/// For pictures on one ground. If their thumbnails were not, they first pass the check that they
/// have missed, whose doubt replaces `doubt`.
Findings check_flattened(const Pyramid& example, const Pyramid& other, Doubt& doubt) {
  if (const auto is_png = doubt.across_grounds) {
    const std::optional<CopyVerdict> verdict =
        check_copy(signature_of(example, (*is_png)[0]), signature_of(other, (*is_png)[1]));
    if (!verdict) {
      return {};
    }
    doubt = verdict->doubt.value_or(Doubt{.to_other = doubt.to_other, .framed = {}});
  }
  return check_opaque(example, other, doubt);
}

}  // namespace

Findings check_on_common_ground(const Pyramid& example, const Pyramid& other, const Doubt& doubt) {
  Doubt left = doubt;
  if (!example.is_transparent() && !other.is_transparent()) {
    return check_flattened(example, other, left);
  }
  if (!other.is_transparent()) {
    const Pyramid::Ground ground = ground_behind(example, other, doubt.to_other);
    return check_flattened(example.flattened(ground), other, left);
  }
  if (!example.is_transparent()) {
    const Pyramid::Ground ground = ground_behind(other, example, doubt.to_other.inverse());
    return check_flattened(example, other.flattened(ground), left);
  }

  Pyramid::Ground ground = example.ground();
  Findings findings = check_flattened(example.flattened(ground), other.flattened(ground), left);
  if (findings.is_same) {
    ground[0] = kWhite - ground[0];
    findings.is_same =
        check_opaque(example.flattened(ground), other.flattened(ground), left).is_same;
  }
  return findings;
}

}  // namespace sig
