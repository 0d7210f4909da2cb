#include "libsig/match/copies/derivation/derivation.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "libsig/match/copies/derivation/blocks.hpp"
#include "libsig/match/copies/derivation/noise.hpp"
#include "libsig/match/copies/derivation/tones.hpp"

namespace sig::derivation {
namespace {

// In the copy's pixels: what rounding both of its sides can do to its shape.
constexpr float kMostStretch = 2;
// The most by which compression strengthens and weakens strong fine detail, at no noise and for
// each grey level of it. Without resampling, known steps lose no more than they gain.
constexpr float kMostGain = 0.06F;
constexpr float kMostLoss = 0.1F;
constexpr float kGainANoise = 0.015F;
constexpr float kLossANoise = 0.04F;
// From this zoom on, an original has more fine energy than this over its enlarged copy's. An
// enlargement has less, and no block with more than this many times its tolerance.
constexpr float kLeastEnlargement = 1.2F;
constexpr float kMostEnlargedCrispness = 1.28F;
constexpr float kMostEnlargedChange = 3;
// A soft picture may be no sharper than its copy with this many times fewer pixels a side.
constexpr float kMostSoftness = 3;
// In grey levels. A copy that was made straight from its source has no more error beyond rounding.
constexpr float kMostDirectExcess = 0.05F;
constexpr float kMostClippedExcess = 0.1F;
// As kRoundedBefore, for a copy that explains its source too, or has more excess than a plain JPEG
// of a photograph. A plain JPEG of a page can lie between the two.
constexpr float kPerhapsRoundedBefore = 0.85F;
constexpr float kUsualDirectExcess = 0.035F;
// While the light changes by a tenth, two frames keep within this ratio of fine energies, and
// within these values of Derivation::tone and Derivation::color.
constexpr float kMostFrameCrispness = 1.6F;
constexpr float kMostFrameTone = 26;
constexpr float kMostFrameColor = 5;
// Ratios count once they rest on about this much: a sum of coefficients, and a quarter of the
// coefficients.
constexpr double kGainPrior = 500;
constexpr double kRoundingPrior = 5;

/// A blur, a bar or a caption is flatter or busier than the picture around it.
float oddness(const Blocks& blocks, const std::vector<bool>& changed) {
  const auto texture = [](float energy) { return std::log(energy / 64 + 1); };
  std::vector<const Block*> inside;
  Ratio around;
  for (int y = 1; y + 1 < blocks.down; ++y) {
    for (int x = 1; x + 1 < blocks.across; ++x) {
      const std::size_t at = static_cast<std::size_t>(y) * blocks.across + x;
      if (changed[at]) {
        inside.push_back(&blocks.all[at]);
      } else if (changed[at - 1] || changed[at + 1] || changed[at - blocks.across] ||
                 changed[at + blocks.across]) {
        around.over += texture(std::max(blocks.all[at].predicted, blocks.all[at].found));
        around.under += 1;
      }
    }
  }

  const float usual = around.value(1);
  float sum = 0;
  for (const Block* block : inside) {
    sum += std::abs(texture(block->found) - usual) - std::abs(texture(block->predicted) - usual);
  }
  return sum / static_cast<float>(inside.size() + 1);
}

/// For two files whose pixels are not all equal: whether they would be, had nobody painted on one.
bool is_touched_up(const Rendition& source, const Rendition& copy) {
  // An AVIF or a HEIC does not say whether it is lossless.
  if (!(copy.is_lossless || copy.has_unknown_steps()) || source.picture.size != copy.picture.size) {
    return false;
  }
  // Another decoder or another way of flattening differs in many pixels, or by next to nothing.
  constexpr int kMostRounding = 2;
  std::size_t unequal = 0;
  int most = 0;
  for (std::size_t at = 0; at < copy.picture.rgb.size(); ++at) {
    const int gap = std::abs(source.picture.rgb[at] - copy.picture.rgb[at]);
    unequal += gap > 0 ? 1 : 0;
    most = std::max(most, gap);
  }
  return (source.is_lossless && copy.is_lossless) ||
         (most > kMostRounding && 100 * unequal < copy.picture.rgb.size());
}

/// Whether a second file that the first explains may yet have come before it.
bool may_be_source(const Kinship& files) {
  const auto& [first, second] = files;
  // An edit that is weaker than its source's rounding gives that source back, and so does an
  // enlargement that is shrunk again.
  const bool explains_first = surplus_of(first) == Surplus::kNone;
  // Where that works to the last level both ways, only a rounding could tell which way it went.
  if (explains_first && first.excess <= kMostClippedExcess && first.zoom > kMostSoftness &&
      second.rounding == 1) {
    return true;
  }
  if (second.zoom != 1 || !explains_first) {
    const bool is_suspect = explains_first || second.excess > kUsualDirectExcess;
    return second.rounding < (is_suspect ? kPerhapsRoundedBefore : kRoundedBefore);
  }
  // Each passes for a copy of the other. That proves nothing if both are noisy; or if the first is
  // just what rounding the second gives, and the second is noisy or shows no rounding, as a master
  // beside its finest JPEG.
  const bool is_first_made = first.rounding >= kRoundedBefore && first.excess < second.excess;
  return std::min(first.excess, second.excess) > kMostClippedExcess ||
         (is_first_made && (second.rounding == 1 || second.excess > kMostClippedExcess));
}

}  // namespace
}  // namespace sig::derivation

namespace sig {

float stretch_between(Size a, Size b) {
  const double longest = std::max({a.width, a.height, b.width, b.height});
  const double skew = std::abs(1.0 * a.width * b.height - 1.0 * a.height * b.width);
  // Nobody resizes by so little. It is a crop, which a resampler's shift would explain away.
  const double gap =
      std::max(std::abs(1.0 * a.width - b.width), std::abs(1.0 * a.height - b.height));
  if (gap > 0 && gap <= derivation::kMostStretch) {
    return INFINITY;
  }
  return static_cast<float>(skew / longest / derivation::kMostStretch);
}

Derivation measure_derivation(const Rendition& source, const Rendition& copy, Coverage coverage) {
  using namespace derivation;
  const auto [from, to] = std::pair(source.full_size, copy.full_size);
  Derivation result{.zoom = static_cast<float>(
                        std::max(1.0 * to.width / from.width, 1.0 * to.height / from.height)),
                    .stretch = stretch_between(from, to)};
  if (source.picture.size == copy.picture.size && source.picture.rgb == copy.picture.rgb) {
    result.rounding = copy.is_lossless ? 1 : 0;
    return result;
  }

  const Residual residual = residual_of(source, copy, coverage);
  const Noise noise = noise_in(residual, source, copy);
  const ToneShifts shifts = tone_shifts_in(residual, noise);
  result.tone = shifts.luma;
  result.color = std::max(shifts.chroma, noise.blotches);
  result.change =
      std::max({shifts.region, noise.worst_block, is_touched_up(source, copy) ? 2.0F : 0});
  result.noise = noise.coarse;
  result.invention = std::max(noise.invention, residual.fine_chroma);
  result.streak = noise.streak;
  // Where colours are clipped, coefficients seem to overshoot too, but by next to nothing.
  result.overshoot = std::min(noise.overshoot, noise.excess / kMostClippedExcess);
  // Whatever noise two files of one such codec differ by, either may have it of its own.
  if (copy.is_by_video_codec() && source.is_by_video_codec() && copy.format == source.format &&
      from == to) {
    result.overshoot = INFINITY;
  }

  const float gain = residual.gain.value(kGainPrior) - 1;
  result.sharpening = gain / (kMostGain + kGainANoise * noise.fine);
  const float most_loss = copy.has_unknown_steps() ? kMostLoss + kLossANoise * noise.fine
                                                   : (from == to ? kMostGain : kMostLoss);
  result.softening = std::max(noise.grain, -gain / most_loss);

  result.excess = noise.excess;
  result.invented = noise.invented;
  result.rounding = residual.rounding.value(kRoundingPrior);
  result.crispness = residual.fine_energy.value(kGainPrior);
  // Blurring and sharpening flip coefficients both ways too, and so do strong filters, a little.
  const bool is_as_crisp = std::max(result.crispness, 1 / result.crispness) < kMostFrameCrispness;
  result.independence = is_as_crisp
                            ? noise.independence / std::max({1.0F, result.tone / kMostFrameTone,
                                                             result.color / kMostFrameColor})
                            : 0;
  result.oddness = oddness(residual.channels[0], noise.changed);
  return result;
}

Surplus surplus_of(const Derivation& derivation) {
  using enum Surplus;
  if (!(derivation.zoom > 0)) {
    return kUnchecked;
  }

  // An edit often sets off the later ones too, so the first names it best.
  const std::array<std::pair<float, Surplus>, 10> measures = {{{derivation.stretch, kShape},
                                                               {derivation.tone, kTones},
                                                               {derivation.color, kColors},
                                                               {derivation.invention, kDetail},
                                                               {derivation.sharpening, kSharpening},
                                                               {derivation.softening, kSoftening},
                                                               {derivation.change, kChange},
                                                               {derivation.streak, kChange},
                                                               {derivation.overshoot, kDetail},
                                                               {derivation.noise, kChange}}};
  const auto* beyond =
      std::ranges::find_if_not(measures, [](const auto& measure) { return measure.first <= 1; });
  return beyond == measures.end() ? kNone : beyond->second;
}

bool is_shrunk_directly(const Derivation& derivation) {
  return derivation.zoom < 1 && surplus_of(derivation) == Surplus::kNone &&
         derivation.excess <= derivation::kMostDirectExcess &&
         derivation.rounding >= derivation::kPerhapsRoundedBefore;
}

bool is_enlargement(const Kinship& files) {
  using namespace derivation;
  const auto& [large, small] = files;
  // A soft original passes for an enlargement too, but explains its copy better than the reverse,
  // or down to a rounding that it has not been through itself.
  const bool is_explained = surplus_of(large) == Surplus::kNone && large.excess < small.excess &&
                            !(is_shrunk_directly(small) && small.rounding != 1);
  // One that was enlarged before the small file was compressed has detail that it lost, but nothing
  // finer than it could hold. Nor has a soft original, but that explains its copy exactly.
  const bool is_hollow =
      small.excess > kMostDirectExcess && large.zoom > kLeastEnlargement &&
      large.crispness < kMostEnlargedCrispness &&
      std::max({large.tone, large.color, large.noise, large.change / kMostEnlargedChange}) <= 1;
  return large.zoom > 1 && (is_explained || is_hollow || small.rounding < kRoundedBefore);
}

Surplus surplus_of(const Kinship& files) {
  using derivation::may_be_source;
  if (files.second.zoom > 1) {
    return Surplus::kPixels;
  }
  if (const Surplus surplus = surplus_of(files.second); surplus != Surplus::kNone) {
    return is_enlargement(files) ? Surplus::kDetail : surplus;
  }
  return is_enlargement(files) || may_be_source(files) ? Surplus::kDetail : Surplus::kNone;
}

}  // namespace sig
