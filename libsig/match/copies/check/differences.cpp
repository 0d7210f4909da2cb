#include "libsig/match/copies/check/differences.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "libsig/match/copies/check/framing.hpp"

namespace sig::copies {
namespace {

// Logarithms of ratios, and an angle, below which a difference is only noise.
constexpr float kSameSize = 0.02F;
constexpr float kSameArea = 0.025F;
constexpr float kSameShape = 0.04F;
constexpr float kSameSharpness = 0.07F;
constexpr float kResampledSharpness = 0.2F;
constexpr float kLevel = 0.015F;
// In grey levels.
constexpr float kSameLightness = 3;
// A picture with less colourfulness than this is grey, and one with twice as much is not.
constexpr int kGrey = 4;

// What each loss costs in merit, where halving the sides costs 0.7.
constexpr float kAreaWorth = 2;
constexpr float kColorWorth = 1;
constexpr float kMarkCost = 0.7F;
constexpr float kFrameCost = 0.04F;

/// The share of the file that is picture and not frame, over the share that is content.
float kept_area(const DecodedThumbnail& picture) {
  return picture.sketch.framed != 0 ? 1 : 1 / picture.frame.to_file.determinant();
}

}  // namespace

CopyVerdict verdict_on(const DecodedThumbnail& example, const DecodedThumbnail& other,
                       const Affine& to_other, const Agreement& agreement,
                       const Recoloring& recoloring) {
  CopyVerdict verdict{agreement.score, {}};
  // Notes a difference that is beyond `noise`, by its name for less or for more.
  const auto note = [&](float amount, float noise, const char* less, const char* more,
                        float worth) {
    if (std::abs(amount) > noise) {
      verdict.differences.emplace_back(amount < 0 ? less : more);
      verdict.merit += worth * amount;
    }
  };

  const Framing framing(example.frame, other.frame, to_other);
  note(framing.enlargement, kSameSize, "smaller", "larger", 1);
  verdict.enlargement = verdict.merit;
  verdict.is_reversible = framing.orientation != 0 || recoloring.is_visible ||
                          std::abs(example.lightness() - other.lightness()) > kSameLightness;
  if (std::popcount(framing.orientation) % 2 == 1) {
    verdict.differences.emplace_back("mirrored");
  }
  if (framing.orientation > kFlipY) {
    verdict.differences.emplace_back("turned");
  }
  note(framing.tilt, kLevel, "tilted", "tilted", 0);
  note(framing.stretch, kSameShape, "stretched", "stretched", 0);

  const float area =
      std::log(kept_area(other) / kept_area(example) / std::abs(to_other.determinant()));
  // Finding a frame takes a line or two of the picture with it.
  const float same_area = kSameArea * (example.sketch.framed + other.sketch.framed > 0 ? 4 : 1);
  note(area, same_area, "cropped", "fuller", kAreaWorth);
  const float border = std::log(other.frame.to_file.determinant() * kept_area(other) /
                                (example.frame.to_file.determinant() * kept_area(example)));
  note(border, 2 * kSameArea, "framed", "unframed",
       kFrameCost / std::max(std::abs(border), kSameArea));

  const auto [duller, brighter] =
      std::minmax(example.sketch.colorfulness, other.sketch.colorfulness);
  if (duller < kGrey && brighter > 2 * kGrey) {
    note(other.sketch.colorfulness == duller ? -1 : 1, 0, "grey", "coloured", kColorWorth);
  } else if (recoloring.is_visible) {
    verdict.differences.emplace_back("recoloured");
    verdict.merit += kColorWorth * static_cast<float>(recoloring.richness);
  }
  const bool same_pixels = std::abs(framing.enlargement) + std::abs(area) < kSameSize;
  note(std::log(agreement.sharpness), same_pixels ? kSameSharpness : kResampledSharpness, "softer",
       "sharper", 0.5F);
  if (agreement.mark_on != Agreement::MarkOn::kNeither) {
    note_mark(verdict, agreement.mark_on == Agreement::MarkOn::kClose);
  }
  return verdict;
}

void note_mark(CopyVerdict& verdict, bool is_on_copy) {
  if (std::ranges::none_of(verdict.differences,
                           [](const std::string& word) { return word.ends_with("marked"); })) {
    verdict.differences.emplace_back(is_on_copy ? "marked" : "unmarked");
    verdict.merit += is_on_copy ? -kMarkCost : kMarkCost;
  }
}

}  // namespace sig::copies
