#include "libsig/match/copies/check.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "libsig/match/copies/agreement.hpp"
#include "libsig/match/copies/framing.hpp"

namespace sig::copies {
namespace {

// Logarithms of ratios, and an angle, below which a difference is only noise.
constexpr float kSameSize = 0.02F;
constexpr float kSameArea = 0.025F;
constexpr float kSameShape = 0.04F;
constexpr float kSameSharpness = 0.07F;
constexpr float kResampledSharpness = 0.2F;
constexpr float kLevel = 0.015F;
// A picture with less colourfulness than this is grey, and one with twice as much is not.
constexpr int kGrey = 4;

// What each loss costs in merit, where halving the sides costs 0.7.
constexpr float kAreaWorth = 2;
constexpr float kColorWorth = 1;
constexpr float kMarkCost = 0.7F;
constexpr float kFrameCost = 0.04F;

/// The share of the file that is picture and not frame, over the share that is content.
float kept_area(const Unpacked& picture) {
  return picture.sketch.framed != 0 ? 1 : 1 / picture.frame.to_file.determinant();
}

/// `agreement` has the example as its wide picture.
CopyVerdict verdict_on(const Unpacked& example, const Unpacked& other, const Affine& to_other,
                       const Agreement& agreement) {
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
  }
  const bool same_pixels = std::abs(framing.enlargement) + std::abs(area) < kSameSize;
  note(std::log(agreement.sharpness), same_pixels ? kSameSharpness : kResampledSharpness, "softer",
       "sharper", 0.5F);
  if (agreement.marked != Agreement::Marked::kNeither) {
    note(agreement.marked == Agreement::Marked::kClose ? -1 : 1, 0, "marked", "unmarked",
         kMarkCost);
  }
  return verdict;
}

/// Whether two pages are exactly equal in most of their inked blocks, and clearly not in another.
/// Re-saving changes all of them a little, so that is a change of a few words, too fine for the
/// tiles. The block means show it because they are stored without loss.
bool is_retyped(const CopyPrint& a, const CopyPrint& b) {
  constexpr int kClearChange = 2;
  int inked = 0;
  int equal = 0;
  int changed = 0;
  for (int block = 1; block < CopyPrint::kBlocks; ++block) {
    const int change = std::abs(a.means[block] - b.means[block]);
    changed += static_cast<int>(change >= kClearChange);
    if (a.means[block] != a.means[block - 1]) {
      ++inked;
      equal += static_cast<int>(change == 0);
    }
  }
  return changed > 0 && 5 * equal >= 4 * inked;
}

/// The same agreement, with the two pictures' parts exchanged.
Agreement reversed(Agreement agreement) {
  using enum Agreement::Marked;
  agreement.sharpness = 1 / agreement.sharpness;
  if (agreement.marked != kNeither) {
    agreement.marked = agreement.marked == kWide ? kClose : kWide;
  }
  return agreement;
}

}  // namespace

std::optional<CopyVerdict> check(const Unpacked& example, const Unpacked& other,
                                 const Affine& to_other) {
  const bool example_is_wide = std::abs(to_other.determinant()) >= 1;
  const Unpacked& wide = example_is_wide ? example : other;
  const Unpacked& close = example_is_wide ? other : example;
  const Affine to_close = align(wide, close, example_is_wide ? to_other : to_other.inverse());
  if (!is_editing(wide, close, to_close)) {
    return std::nullopt;
  }

  const std::optional<Agreement> agreement = judge(compare_tiles(wide, close, to_close), wide.grey);
  if (!agreement || (agreement->is_clean_paper && is_retyped(example.print, other.print))) {
    return std::nullopt;
  }
  return example_is_wide ? verdict_on(example, other, to_close, *agreement)
                         : verdict_on(example, other, to_close.inverse(), reversed(*agreement));
}

}  // namespace sig::copies
