#include "libsig/match/copies/check.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "libsig/match/copies/agreement.hpp"
#include "libsig/match/copies/framing.hpp"
#include "libsig/match/copies/print_colors.hpp"

namespace sig::copies {
namespace {

// Logarithms of ratios, and an angle, below which a difference is only noise.
constexpr float kSameSize = 0.02F;
constexpr float kSameArea = 0.025F;
constexpr float kSameShape = 0.04F;
constexpr float kSameSharpness = 0.07F;
constexpr float kResampledSharpness = 0.2F;
constexpr float kLevel = 0.015F;
// In grey levels: what re-saving changes, and what a camera changes from one frame to the next.
constexpr float kSameLightness = 3;
constexpr float kSameExposure = 12;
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

float lightness(const Unpacked& picture) {
  return std::accumulate(picture.print.means.begin(), picture.print.means.end(), 0.0F) /
         CopyPrint::kBlocks;
}

/// `agreement` and `recoloring` have the example as their first picture.
CopyVerdict verdict_on(const Unpacked& example, const Unpacked& other, const Affine& to_other,
                       const Agreement& agreement, const Recoloring& recoloring) {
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
                          std::abs(lightness(example) - lightness(other)) > kSameLightness;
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
  if (agreement.marked != Agreement::Marked::kNeither) {
    note_mark(verdict, agreement.marked == Agreement::Marked::kClose);
  }
  return verdict;
}

/// Something that moved may be all that differs between two frames of one camera.
bool may_be_next_frame(const Unpacked& example, const Unpacked& other, const Affine& to_other) {
  return example.sketch.size == other.sketch.size &&
         std::abs(lightness(example) - lightness(other)) < kSameExposure &&
         nearest_orientation(to_other) == 0 &&
         std::abs(std::log(std::abs(to_other.determinant()))) < kSameArea;
}

bool has_new_color(std::span<const ColorPair> pairs) {
  return std::ranges::any_of(pairs, [](const ColorPair& pair) {
    return (pair.chroma[1] - pair.chroma[0]).length() > pair.slack;
  });
}

float gap_in(const Tiles& tiles) {
  return std::ranges::max(tiles, {}, &Tile::deviation).deviation / (kTileSide * kTileSide);
}

std::optional<Affine> frame_of(const Unpacked& picture) {
  return picture.sketch.framed != 0 ? std::optional(picture.frame.to_file) : std::nullopt;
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

void note_mark(CopyVerdict& verdict, bool is_on_copy) {
  if (std::ranges::none_of(verdict.differences,
                           [](const std::string& word) { return word.ends_with("marked"); })) {
    verdict.differences.emplace_back(is_on_copy ? "marked" : "unmarked");
    verdict.merit += is_on_copy ? -kMarkCost : kMarkCost;
  }
}

std::optional<CopyVerdict> check(const Unpacked& example, const Unpacked& other,
                                 const Affine& to_other) {
  const bool example_is_wide = std::abs(to_other.determinant()) >= 1;
  const Unpacked& wide = example_is_wide ? example : other;
  const Unpacked& close = example_is_wide ? other : example;
  const Affine to_close = align(wide, close, example_is_wide ? to_other : to_other.inverse());
  if (!is_editing(wide, close, to_close)) {
    return std::nullopt;
  }

  const Tiles tiles = compare_tiles(wide, close, to_close);
  const std::optional<Agreement> agreement = judge(tiles, wide.grey);
  if (!agreement) {
    return std::nullopt;
  }
  const bool has_ground = agreement->on_paper || example.sketch.plain + other.sketch.plain > 0;
  const bool is_plain = has_ground || example.sketch.png + other.sketch.png > 0;
  const auto color_pairs = [&](bool has_marks) {
    return print_color_pairs(wide.print, close.print, to_close, tiles, has_marks);
  };
  // A sticker that is as light as what it covers looks, in grey, like something that moved.
  const bool may_be_sticker = agreement->is_altered && agreement->is_one_patch &&
                              !agreement->on_paper && has_new_color(color_pairs(false));
  if (agreement->is_altered && !is_plain && !may_be_sticker) {
    return std::nullopt;
  }
  Recoloring recoloring = compare_colors(color_pairs(agreement->has_blemishes), is_plain);
  recoloring.richness *= example_is_wide ? 1 : -1;

  const Affine aligned = example_is_wide ? to_close : to_close.inverse();
  CopyVerdict verdict = verdict_on(example, other, aligned,
                                   example_is_wide ? *agreement : reversed(*agreement), recoloring);
  verdict.gap = gap_in(tiles);
  verdict.is_near_miss = agreement->is_altered && !may_be_sticker;

  const Affine between_files = other.frame.to_file * aligned * example.frame.to_file.inverse();
  const bool of_detail = is_plain || (may_be_next_frame(example, other, between_files) &&
                                      !agreement->has_blemishes && !recoloring.is_visible);
  if (may_be_sticker || of_detail || recoloring.is_partial) {
    using enum Doubt::Question;
    verdict.doubt = {between_files,
                     {frame_of(example), frame_of(other)},
                     is_plain,
                     may_be_sticker ? kSticker
                     : of_detail    ? kDetail
                                    : kColors};
    verdict.doubt->is_slight = !may_be_sticker && !recoloring.is_partial && !has_ground &&
                               (example.sketch.png == 0 || other.sketch.png == 0);
  }
  return verdict;
}

}  // namespace sig::copies
