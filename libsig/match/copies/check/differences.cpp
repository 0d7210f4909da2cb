#include "libsig/match/copies/check/differences.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "libsig/match/copies/check/framing.hpp"
#include "libsig/match/copies/check/quantile.hpp"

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

// A seam is steeper, by this many grey levels, than the two lines beside it together. They are this
// many pixels away.
constexpr float kLeastSeam = 5;
constexpr int kSeamReach = 3;
// Few crops keep a half of one side to within this share, and most collages give that to a picture.
// Their seam may be that far off, as borders move it, and this much as steep.
constexpr float kHalfSlack = 0.03F;
constexpr float kFaintSeam = 0.7F;
// Padding leaves a picture's middle within this share of a side, and varies by so many grey levels
// in a thumbnail.
constexpr float kCentred = 0.01F;
constexpr float kPlainRange = 12;

/// The share of the file that is picture and not frame, over the share that is content.
float kept_area(const DecodedThumbnail& picture) {
  return picture.sketch.framed != 0 ? 1 : 1 / picture.frame.to_file.determinant();
}

/// Whether `wide` has an edge all along the outline of another picture, as a collage or a
/// screenshot has. Where a crop was cut from it, the scene just goes on.
bool has_seam(const DecodedThumbnail& wide, const Affine& to_wide) {
  constexpr int kSide = CopyThumbnail::kSide;
  const Affine to_grey = to_pixels(kSide, kSide) * to_wide;
  const auto is_inside = [](Point at) {
    return std::min(at.x, at.y) >= 0 && std::max(at.x, at.y) <= kSide - 1;
  };
  const auto grey = [&](Point at) {
    return wide.grey[static_cast<int>(std::lround(at.y))][std::lround(at.x)];
  };

  // By the distance outwards from the outline.
  std::map<int, std::vector<float>> steepness;
  for (const Point side : {Point{-0.5F, 0}, Point{0.5F, 0}, Point{0, -0.5F}, Point{0, 0.5F}}) {
    const Point ray = to_grey(side) - to_grey({});
    const Point outward = ray * (1 / ray.length());
    for (int step = 0; step < kSide; ++step) {
      const float along = 2 * (static_cast<float>(step) + 0.5F) / kSide - 1;
      const Point place = to_grey(side + Point{side.y, side.x} * along);
      for (int line = -2 * kSeamReach; line <= 2 * kSeamReach; ++line) {
        const Point middle = place + outward * static_cast<float>(line);
        if (is_inside(place + outward * (kSeamReach + 1)) && is_inside(middle + outward) &&
            is_inside(middle - outward)) {
          steepness[line].push_back(std::abs(grey(middle + outward) - grey(middle - outward)));
        }
      }
    }
  }

  const auto usual = [&](int line) {
    return steepness[line].empty() ? 0 : quantile(steepness[line], 0.5F);
  };
  if (usual(0) > kLeastSeam + usual(-kSeamReach) + usual(kSeamReach)) {
    return true;
  }
  float steepest = 0;
  for (int line = -kSeamReach; line <= kSeamReach; ++line) {
    steepest = std::max(steepest, usual(line));
  }
  const bool is_half = std::abs(std::abs(to_wide.determinant()) - 0.5F) < kHalfSlack &&
                       std::min(to_wide.zoom().x, to_wide.zoom().y) < 0.5F + 2 * kHalfSlack;
  return is_half &&
         steepest > kLeastSeam + kFaintSeam * (usual(-2 * kSeamReach) + usual(2 * kSeamReach));
}

/// Whether `wide` only adds plain bars, evenly around another picture. Where they are as dark or as
/// light as the picture's rim, its signature does not show them as a frame. `to_wide` is from the
/// other's content to that of `wide`.
bool is_padded(const DecodedThumbnail& wide, const DecodedThumbnail& other, const Affine& to_wide) {
  constexpr int kSide = CopyThumbnail::kSide;
  const Affine from_file = to_wide * other.frame.to_file.inverse();
  if (wide.frame.to_file(from_file({})).length() > kCentred) {
    return false;
  }

  // What lies beyond the thumbnail has been cut off for being plain.
  const Affine to_file = (to_pixels(kSide, kSide) * from_file).inverse();
  float darkest = INFINITY;
  float lightest = -INFINITY;
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      const Point place = to_file(as_point({x, y}));
      if (std::max(std::abs(place.x), std::abs(place.y)) > 0.5F + 1.0F * kSeamReach / kSide) {
        darkest = std::min(darkest, wide.grey[y][x]);
        lightest = std::max(lightest, wide.grey[y][x]);
      }
    }
  }
  const bool has_margin = darkest <= lightest || wide.frame.to_file.determinant() < 1;
  return has_margin && lightest - darkest < kPlainRange;
}

}  // namespace

CopyVerdict verdict_on(const DecodedThumbnail& example, const DecodedThumbnail& other,
                       const Affine& to_other, const Agreement& agreement,
                       const Recoloring& recoloring) {
  CopyVerdict verdict{agreement.score, {}};
  Advantages& advantages = verdict.advantages;
  // Names a difference for less or for more, and gives it back, unless it is within `noise`.
  const auto note = [&](float amount, float noise, const char* less, const char* more) {
    if (!(std::abs(amount) > noise)) {
      return 0.0F;
    }
    verdict.differences.emplace_back(amount < 0 ? less : more);
    return amount;
  };

  const Framing framing(example.frame, other.frame, to_other);
  advantages.pixels = note(framing.enlargement, kSameSize, "smaller", "larger");
  advantages.is_reversible = framing.orientation != 0 || recoloring.is_visible ||
                             std::abs(example.lightness() - other.lightness()) > kSameLightness;
  if (std::popcount(framing.orientation) % 2 == 1) {
    verdict.differences.emplace_back("mirrored");
  }
  if (framing.orientation > kFlipY) {
    verdict.differences.emplace_back("turned");
  }
  note(framing.tilt, kLevel, "tilted", "tilted");
  note(framing.stretch, kSameShape, "stretched", "stretched");

  const float area =
      std::log(kept_area(other) / kept_area(example) / std::abs(to_other.determinant()));
  // Finding a frame takes a line or two of the picture with it.
  const float same_area = kSameArea * (example.sketch.framed + other.sketch.framed > 0 ? 4 : 1);
  const bool is_only_padded =
      std::abs(area) > same_area && (area < 0 ? is_padded(example, other, to_other.inverse())
                                              : is_padded(other, example, to_other));
  const float padding = is_only_padded ? area : 0;
  advantages.scene = note(area - padding, same_area, "cropped", "fuller");
  const float border = std::log(other.frame.to_file.determinant() * kept_area(other) /
                                (example.frame.to_file.determinant() * kept_area(example)));
  advantages.bareness = note(border - padding, 2 * kSameArea, "framed", "unframed");
  if (advantages.scene != 0 &&
      (area < 0 ? has_seam(example, to_other.inverse()) : has_seam(other, to_other))) {
    advantages.bareness = -std::exchange(advantages.scene, 0);
  }

  const auto [duller, brighter] =
      std::minmax(example.sketch.colorfulness, other.sketch.colorfulness);
  if (duller < kGrey && brighter > 2 * kGrey) {
    advantages.color = note(other.sketch.colorfulness == duller ? -1 : 1, 0, "grey", "coloured");
  } else if (recoloring.is_visible) {
    verdict.differences.emplace_back("recoloured");
    advantages.hues = static_cast<float>(recoloring.richness);
  }
  const bool same_pixels = std::abs(framing.enlargement) + std::abs(area) < kSameSize;
  advantages.sharpness =
      note(std::log(agreement.sharpness), same_pixels ? kSameSharpness : kResampledSharpness,
           "softer", "sharper");
  return verdict;
}

void note_mark(CopyVerdict& verdict, bool is_on_copy) {
  verdict.differences.emplace_back(is_on_copy ? "marked" : "unmarked");
  verdict.advantages.cleanness = is_on_copy ? -1 : 1;
}

}  // namespace sig::copies
