#include "libsig/match/copies/check/framing.hpp"

#include <algorithm>
#include <cmath>

#include "libsig/match/copies/check/rescan.hpp"

namespace sig::copies {
namespace {

// How well alignment measures a tilt, a shear or a stretch, for each time that the close picture's
// longer way fits into the wide one.
constexpr float kSlant = 0.0075F;
constexpr float kMostTilt = 0.25F;
constexpr float kMostStretch = 0.8F;
// Ratios of areas. Less than a fifth of a picture is a detail of it, not a copy.
constexpr float kMostZoom = 5;
constexpr float kMostStretchedZoom = 2.5F;
// How far a picture may seem to stick out of another: of files with the same sides, and otherwise.
constexpr float kSameSidesOverhang = 0.006F;
constexpr float kOverhang = 0.025F;
// In the close picture's own sides. Pictures that share less may be collages with one part in
// common.
constexpr float kTwoCropsOverhang = 0.2F;
// A print is laid on a scanner, and cut out of the scan, to within this tilt and this share of it.
constexpr float kScanTilt = 0.06F;
constexpr float kScanOverhang = 0.1F;

/// The greatest distance by which the middle of a side of one unit frame is outside the other.
float overhang(const Affine& to_other) {
  float furthest = 0;
  for (const Point side : {Point{-0.5F, 0}, Point{0.5F, 0}, Point{0, -0.5F}, Point{0, 0.5F}}) {
    const Point there = to_other(side);
    furthest = std::max({furthest, std::abs(there.x), std::abs(there.y)});
  }
  return furthest - 0.5F;
}

/// The longer side first.
Point sides_of(const CopySketch& sketch) {
  const auto [shorter, longer] = std::minmax(sketch.size.width, sketch.size.height);
  return {static_cast<float>(longer), static_cast<float>(shorter)};
}

/// Whether an editor would leave the two pictures lying on each other as they do.
bool is_cropping(const DecodedThumbnail& wide, const DecodedThumbnail& close,
                 const Affine& to_close, bool upright) {
  const Affine between_files = close.frame.to_file * to_close * wide.frame.to_file.inverse();
  const Point wide_sides = sides_of(wide.sketch);
  const Point close_sides = sides_of(close.sketch);
  if (wide_sides.x == close_sides.x && wide_sides.y == close_sides.y) {
    // Most likely from one camera. An editor that keeps the size turns a picture about its middle.
    const bool inside =
        std::min(overhang(between_files), overhang(between_files.inverse())) < kSameSidesOverhang;
    return inside && (upright || between_files({}).length() < kSameSidesOverhang);
  }

  const float outside = std::min(overhang(close.frame.to_file * to_close),
                                 overhang(wide.frame.to_file * to_close.inverse()));
  // Two crops of one picture stick out of each other, but so does the next frame of a pan.
  const bool same_shape =
      std::abs(wide_sides.cross(close_sides)) < 0.01F * wide_sides.x * close_sides.y;
  return outside < kOverhang ||
         (upright && !same_shape &&
          outside * std::sqrt(std::abs(to_close.determinant())) < kTwoCropsOverhang);
}

}  // namespace

Framing::Framing(const Frame& first, const Frame& second, const Affine& to_second) {
  const Affine pixels =
      Affine::scaling(second.pixels) * to_second * Affine::scaling(first.pixels).inverse();
  orientation = nearest_orientation(pixels);

  const Affine rest = as_affine(inverse(orientation)) * pixels;
  const float across = rest.yx / rest.xx;
  const float down = -rest.xy / rest.yy;
  tilt = (across + down) / 2;
  shear = (across - down) / 2;
  stretch = std::log(rest.xx / rest.yy);
  enlargement = std::log(rest.determinant()) / 2;
}

bool is_editing(const DecodedThumbnail& wide, const DecodedThumbnail& close,
                const Affine& to_close) {
  const float zoom = std::abs(to_close.determinant());
  const Framing framing(wide.frame, close.frame, to_close);
  const float slant = kSlant * std::max(to_close.zoom().x, to_close.zoom().y);
  // Written so that a NaN fails.
  if (!(zoom < kMostZoom && zoom > 0.5F && std::abs(framing.shear) < slant &&
        std::abs(framing.tilt) < kMostTilt && std::abs(framing.stretch) < kMostStretch)) {
    return false;
  }
  const bool upright = std::abs(framing.tilt) < slant * 0.7F;
  if ((!upright || zoom > kMostStretchedZoom) && std::abs(framing.stretch) > 2 * slant) {
    return false;
  }

  const Affine between_files = close.frame.to_file * to_close * wide.frame.to_file.inverse();
  // Two scans of a print stick out of each other as two frames of a pan do.
  const bool may_be_scans =
      std::abs(framing.tilt) < kScanTilt && std::abs(framing.stretch) < 2 * slant &&
      std::max(overhang(between_files), overhang(between_files.inverse())) < kScanOverhang;
  return is_cropping(wide, close, to_close, upright) ||
         (may_be_scans && is_rescan(wide, close, to_close));
}

}  // namespace sig::copies
