#include "libsig/match/copies/check/check.hpp"

#include <algorithm>
#include <cmath>

#include "libsig/match/copies/check/agreement.hpp"
#include "libsig/match/copies/check/differences.hpp"
#include "libsig/match/copies/check/framing.hpp"
#include "libsig/match/copies/check/thumbnail_colors.hpp"

namespace sig::copies {
namespace {

// From one frame to the next, a camera keeps the area to this logarithm, and the mean grey level.
constexpr float kSameView = 0.025F;
constexpr float kSameExposure = 12;

/// Something that moved may be all that differs between two frames of one camera.
bool may_be_next_frame(const DecodedThumbnail& example, const DecodedThumbnail& other,
                       const Affine& to_other) {
  return example.sketch.size == other.sketch.size &&
         std::abs(example.lightness() - other.lightness()) < kSameExposure &&
         nearest_orientation(to_other) == 0 &&
         std::abs(std::log(std::abs(to_other.determinant()))) < kSameView;
}

bool has_new_color(std::span<const ColorPair> pairs) {
  return std::ranges::any_of(pairs, [](const ColorPair& pair) {
    return (pair.chroma[1] - pair.chroma[0]).length() > pair.slack;
  });
}

/// `to_wide` is from the example file's unit frame to that of the tiles.
decltype(Doubt::gaps) gaps_in(const Tiles& tiles, const Affine& to_wide) {
  static_assert(kZonesASide == kTilesASide);
  constexpr float kSteps = 8.0F / (kTileSide * kTileSide);
  const Affine from_zone = to_wide * to_pixels(kZonesASide, kZonesASide).inverse();
  decltype(Doubt::gaps) gaps{};
  for (int zone = 0; zone < static_cast<int>(gaps.size()); ++zone) {
    const Tile& tile =
        tiles[zone_of(from_zone(as_point({zone % kZonesASide, zone / kZonesASide})))];
    gaps[zone] = static_cast<std::uint8_t>(std::fmin(kSteps * tile.deviation, 255.0F));
  }
  return gaps;
}

std::optional<Affine> frame_of(const DecodedThumbnail& picture) {
  return picture.sketch.framed != 0 ? std::optional(picture.frame.to_file) : std::nullopt;
}

/// The same agreement, with the two pictures' parts exchanged.
Agreement reversed(Agreement agreement) {
  using enum Agreement::MarkOn;
  agreement.sharpness = 1 / agreement.sharpness;
  if (agreement.mark_on != kNeither) {
    agreement.mark_on = agreement.mark_on == kWide ? kClose : kWide;
  }
  return agreement;
}

}  // namespace

std::optional<CopyVerdict> check(const DecodedThumbnail& example, const DecodedThumbnail& other,
                                 const Affine& to_other) {
  const bool example_is_wide = std::abs(to_other.determinant()) >= 1;
  const DecodedThumbnail& wide = example_is_wide ? example : other;
  const DecodedThumbnail& close = example_is_wide ? other : example;
  const Affine to_close = align(wide, close, example_is_wide ? to_other : to_other.inverse());
  if (!is_editing(wide, close, to_close)) {
    return std::nullopt;
  }

  const Tiles tiles = compare_tiles(wide, close, to_close);
  const std::optional<Agreement> agreement = judge(tiles, wide.grey);
  if (!agreement) {
    return std::nullopt;
  }
  const bool has_background = agreement->on_paper || example.sketch.plain + other.sketch.plain > 0;
  const bool is_plain = has_background || example.sketch.png + other.sketch.png > 0;
  const auto color_pairs = [&](bool has_marks) {
    return thumbnail_color_pairs(wide.thumbnail, close.thumbnail, to_close, tiles, has_marks);
  };
  // A sticker that is as light as what it covers looks, in grey, like something that moved.
  const bool may_be_sticker = agreement->is_altered && agreement->is_one_patch &&
                              !agreement->on_paper && has_new_color(color_pairs(false));
  if (agreement->is_altered && !is_plain && !may_be_sticker) {
    return std::nullopt;
  }
  Recoloring recoloring = compare_colors(color_pairs(agreement->has_mismatches), is_plain);
  recoloring.richness *= example_is_wide ? 1 : -1;

  const Affine aligned = example_is_wide ? to_close : to_close.inverse();
  CopyVerdict verdict = verdict_on(example, other, aligned,
                                   example_is_wide ? *agreement : reversed(*agreement), recoloring);
  verdict.is_near_miss = agreement->is_altered && !may_be_sticker;

  const Affine between_files = other.frame.to_file * aligned * example.frame.to_file.inverse();
  Doubt doubt{between_files, {frame_of(example), frame_of(other)}, is_plain};
  if (may_be_sticker) {
    doubt.question = Doubt::Question::kSticker;
  } else if (is_plain || (may_be_next_frame(example, other, between_files) &&
                          !agreement->has_mismatches && !recoloring.is_visible)) {
    if (agreement->has_mismatches && !agreement->is_altered) {
      doubt.question = Doubt::Question::kColors;
    }
    doubt.is_slight = !recoloring.is_partial && !has_background &&
                      (example.sketch.png == 0 || other.sketch.png == 0);
  } else if (recoloring.is_partial) {
    doubt.question = Doubt::Question::kColors;
  } else {
    return verdict;
  }
  // A camera's noise alone would tell two frames apart, so this is one photograph with other tags.
  if (doubt.is_slight && have_same_bytes(example.sketch, other.sketch) &&
      have_same_bytes(example.thumbnail, other.thumbnail)) {
    return verdict;
  }
  doubt.gaps =
      gaps_in(tiles, (example_is_wide ? Affine{} : aligned) * example.frame.to_file.inverse());
  verdict.doubt = doubt;
  return verdict;
}

}  // namespace sig::copies
