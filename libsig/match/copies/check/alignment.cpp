#include "libsig/match/copies/check/alignment.hpp"

#include <cmath>
#include <numeric>

#include "libsig/image/filters.hpp"
#include "libsig/image/warp.hpp"
#include "libsig/match/copies/signature/thumbnail.hpp"

namespace sig::copies {
namespace {

// In pixels of each level, and in grey levels.
constexpr float kContrastRadius = 2;
constexpr float kContrastNoise = 3;
// Before each halving, so that lines of text do not turn into false waves.
constexpr float kContrastBlur = 1.2F;
// Normalised contrast is about 1 in size, so this all but ignores a caption.
constexpr float kOutlier = 1.0F;
constexpr int kMostSteps = 8;
// A picture that spans less of the other than this is too few pixels at the coarser level.
constexpr float kSmall = 0.6F;
// Steps stop when they move a corner by less than this many pixels.
constexpr float kSettled = 0.06F;

/// The normalised contrast at a quarter and at half of the thumbnail's size, with filters widened
/// by `zoom`.
std::array<FloatPlane, 2> normalized_levels(const FloatPlane& grey, Point zoom) {
  const FloatPlane half = blur(grey, zoom * kContrastBlur).halved();
  return {normalized_of(blur(half, zoom * kContrastBlur).halved(), zoom),
          normalized_of(half, zoom)};
}

}  // namespace

DecodedThumbnail::DecodedThumbnail(const CopySketch& its_sketch, const CopyThumbnail& its_thumbnail)
    : sketch(its_sketch),
      thumbnail(its_thumbnail),
      frame(sketch),
      grey(decode_thumbnail(thumbnail)) {}

float DecodedThumbnail::lightness() const {
  return std::accumulate(thumbnail.means.begin(), thumbnail.means.end(), 0.0F) /
         CopyThumbnail::kBlocks;
}

FloatPlane seen_from(const FloatPlane& like, const FloatPlane& source, const Affine& to_source,
                     Point margin) {
  return warp(source,
              to_pixels(source.width(), source.height()) * to_source *
                  to_pixels(like.width(), like.height()).inverse(),
              like.width(), like.height(), Point{0.25F, 0.25F} - margin);
}

FloatPlane normalized_of(const FloatPlane& grey, Point zoom) {
  return normalize_contrast(grey, zoom * kContrastRadius, kContrastNoise);
}

Affine refine(const FloatPlane& fixed, const FloatPlane& moving, Affine to_moving, Point margin) {
  const Point pixel{1 / static_cast<float>(fixed.width()), 1 / static_cast<float>(fixed.height())};
  for (int step = 0; step < kMostSteps; ++step) {
    const auto [xx, xy, dx, yx, yy, dy] =
        motion_equations(fixed, seen_from(fixed, moving, to_moving, margin), kOutlier).solve(0.02F);
    to_moving = to_moving * Affine{1 + xx * pixel.x, xy * pixel.x,     dx * pixel.x,
                                   yx * pixel.y,     1 + yy * pixel.y, dy * pixel.y};

    const float across = std::abs(dx) + (std::abs(xx) + std::abs(xy)) / 2;
    const float down = std::abs(dy) + (std::abs(yx) + std::abs(yy)) / 2;
    if (std::max(across, down) < kSettled) {
      break;
    }
  }
  return to_moving;
}

Affine align(const DecodedThumbnail& wide, const DecodedThumbnail& close, Affine to_close) {
  const Point shrink = to_close.inverse().zoom();
  const auto wide_levels = normalized_levels(wide.grey, {1, 1});
  const auto close_levels = normalized_levels(close.grey, {1 / shrink.x, 1 / shrink.y});

  const bool is_small = std::min(shrink.x, shrink.y) < kSmall;
  for (std::size_t level = is_small ? 1 : 0; level < wide_levels.size(); ++level) {
    to_close = refine(wide_levels[level], close_levels[level], to_close);
  }
  return to_close;
}

}  // namespace sig::copies
