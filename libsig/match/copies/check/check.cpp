#include "libsig/match/copies/check/check.hpp"

#include <algorithm>
#include <cmath>

#include "libsig/match/copies/check/agreement.hpp"
#include "libsig/match/copies/check/differences.hpp"
#include "libsig/match/copies/check/framing.hpp"
#include "libsig/match/copies/check/thumbnail_colors.hpp"

namespace sig::copies {
namespace {

// On a tripod, no corner of the view moves by this share of a side. Two scans are further apart.
constexpr float kSameView = 0.008F;
// Two lines of large letters cover about this share of a picture.
constexpr float kMostMarked = 0.36F;
// Resampling upsets less of a page than this. More, in both pictures, is other text.
constexpr float kMostUpset = 0.03F;

/// What the thumbnails show of two pictures that agree for the most part.
struct Evidence {
  Agreement agreement;
  Recoloring recoloring;
  /// In either picture.
  bool has_background = false;
  int png_files = 0;
  bool has_one_size = false;
  bool has_one_view = false;
  bool has_one_signature = false;
};

enum class Reason : std::uint8_t {
  /// No copy: they differ in more than a mark could.
  kAltered,
  /// These four are for the files to settle.
  kMayBeMarked,
  kMayDifferInDetail,
  kMayBeNextFrame,
  kMayBeNextScan,
  /// A copy.
  kAgrees,
};

Reason decide(const Evidence& seen) {
  const bool may_be_marked = !seen.agreement.on_paper || seen.agreement.seems_marked;
  if (seen.agreement.mismatched > (may_be_marked ? kMostMarked : kMostUpset)) {
    return Reason::kAltered;
  }
  if (seen.agreement.mismatched > 0) {
    return Reason::kMayBeMarked;
  }
  if (seen.has_background || seen.png_files == 2 || seen.recoloring.is_partial) {
    return Reason::kMayDifferInDetail;
  }
  // A camera's noise alone would tell two frames apart, so this is one photograph with other tags.
  if (seen.has_one_signature) {
    return Reason::kAgrees;
  }
  if (seen.has_one_view || seen.png_files > 0) {
    return Reason::kMayBeNextFrame;
  }
  return seen.has_one_size ? Reason::kMayBeNextScan : Reason::kAgrees;
}

bool has_one_view(const CopySketch& example, const CopySketch& other, const Affine& to_other) {
  return example.size == other.size && displacement(to_other) < kSameView;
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
  const Affine aligned = example_is_wide ? to_close : to_close.inverse();
  const Affine between_files = other.frame.to_file * aligned * example.frame.to_file.inverse();
  Evidence seen{
      .agreement = *agreement,
      .recoloring = {},
      .has_background = agreement->on_paper || example.sketch.plain + other.sketch.plain > 0,
      .png_files = int{example.sketch.png != 0} + int{other.sketch.png != 0},
      .has_one_size =
          example.sketch.size == other.sketch.size && nearest_orientation(between_files) == 0,
      .has_one_view = has_one_view(example.sketch, other.sketch, between_files),
      .has_one_signature = have_same_bytes(example.sketch, other.sketch) &&
                           have_same_bytes(example.thumbnail, other.thumbnail)};
  const bool is_plain = seen.has_background || seen.png_files > 0;
  seen.recoloring = compare_colors(
      thumbnail_color_pairs(wide.thumbnail, close.thumbnail, to_close, agreement->mismatches),
      is_plain);
  if (!example_is_wide) {
    seen.recoloring.richness *= -1;
    seen.agreement.sharpness = 1 / seen.agreement.sharpness;
  }

  const Reason reason = decide(seen);
  CopyVerdict verdict = verdict_on(example, other, aligned, seen.agreement, seen.recoloring);
  verdict.is_near_miss = reason == Reason::kAltered;
  if (reason != Reason::kAgrees) {
    const bool seems_marked = reason == Reason::kMayBeMarked && agreement->seems_marked &&
                              !is_plain && !seen.recoloring.is_partial;
    verdict.doubt = {.to_other = between_files,
                     .framed = {frame_of(example), frame_of(other)},
                     .is_plain = is_plain,
                     .has_background = seen.has_background,
                     .may_be_frames = seen.has_one_view,
                     .has_mismatches = agreement->mismatched > 0,
                     .recoloring = seen.recoloring.is_visible ? seen.recoloring.change : 0,
                     .is_slight = reason == Reason::kMayBeNextFrame ||
                                  reason == Reason::kMayBeNextScan || seems_marked,
                     .gaps = gaps_in(tiles, (example_is_wide ? Affine{} : aligned) *
                                                example.frame.to_file.inverse())};
  }
  return verdict;
}

}  // namespace sig::copies
