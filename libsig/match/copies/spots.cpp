#include "libsig/match/copies/spots.hpp"

#include <algorithm>
#include <cmath>

#include "libsig/match/copies/cosine.hpp"
#include "libsig/match/copies/pattern.hpp"

namespace sig::copies {
namespace {

// Blobs are sought in a picture of this side squared, in the content's own shape.
constexpr int kSearchSide = 80;
// Each level of blur is a third of a doubling wider than the last. Blobs are found on all but the
// outer two, and the later levels are kept at half size.
constexpr int kLevelsADoubling = 3;
constexpr int kLevels = 8;
constexpr float kFirstBlur = 1.2F;
// What resizing leaves.
constexpr float kInherentBlur = 0.5F;
// A blob of about two grey levels.
constexpr float kFaintest = 0.1F;
// Between the samples of a pattern, in blob radii.
constexpr float kSampleSpacing = 1.1F;
constexpr float kCentral = 2.0F;
constexpr float kSizeBias = 0.0F;
constexpr float kBand = 0.8F;
constexpr float kNear = 0.5F;
constexpr float kEdgeCost = 3.0F;
constexpr float kPower = 0.25F;

float radius_at(float level) {
  return kFirstBlur * std::exp2(level / kLevelsADoubling);
}

/// Five levels of blur at one size.
struct Octave {
  static constexpr int kCount = kLevelsADoubling + 2;

  std::array<Plane, kCount> levels;
};

struct Blob {
  /// In the unit frame.
  Point place;
  float level = 0;
  float promise = 0;
};

/// Where a parabola through three values peaks, from the middle one.
float summit(float before, float middle, float after) {
  return 0.5F * (after - before) / (2 * middle - before - after);
}

void blur_from(Octave& octave, int first) {
  for (int level = first; level < Octave::kCount; ++level) {
    const float more =
        std::sqrt(std::pow(radius_at(level), 2.0F) - std::pow(radius_at(level - 1), 2.0F));
    octave.levels[level] = blur(octave.levels[level - 1], more, more);
  }
}

using Blobs = std::array<std::vector<Blob>, kSpotKinds>;

void find_blobs(const Octave& octave, int first_level, Blobs& blobs) {
  std::array<Plane, Octave::kCount> responses;
  for (int level = 0; level < Octave::kCount; ++level) {
    responses[level] = blobness(octave.levels[level], std::pow(radius_at(level), 4.0F));
  }
  const int stride = responses[0].stride();
  const Affine to_unit = to_pixels(responses[0].width(), responses[0].height()).inverse();

  for (int level = 1; level + 1 < Octave::kCount; ++level) {
    const float reach = radius_at(level) * kSampleSpacing * kBlock / 2;
    for (const auto [x, y] : peaks(responses[level], kFaintest)) {
      const float* peak = responses[level].row(y) + x;
      const float finer = responses[level - 1].row(y)[x];
      const float coarser = responses[level + 1].row(y)[x];
      if (*peak <= std::max(finer, coarser)) {
        continue;
      }

      Blob blob;
      blob.place = to_unit(
          {x + summit(peak[-1], *peak, peak[1]), y + summit(peak[-stride], *peak, peak[stride])});
      blob.level = first_level + level + summit(finer, *peak, coarser);

      // A crop tends to keep the middle, and spoils a pattern that the edge cuts.
      const float cut = std::max({0.0F, (std::abs(blob.place.x) - 0.5F) / (reach * to_unit.xx) + 1,
                                  (std::abs(blob.place.y) - 0.5F) / (reach * to_unit.yy) + 1});
      blob.promise = kPower * std::log(*peak) - kCentral * blob.place.dot(blob.place) -
                     kEdgeCost * cut + kSizeBias * blob.level;

      const float* pixel = octave.levels[level].row(y) + x;
      blobs[pixel[-1] + pixel[1] > 2 * *pixel ? 1 : 0].push_back(blob);
    }
  }
}

/// Removes the most promising blob, and lowers the promise of those that one caption or one cut
/// would spoil along with it.
Blob take_best(std::vector<Blob>& blobs) {
  const auto best = std::ranges::max_element(blobs, {}, &Blob::promise);
  const Blob taken = *best;
  *best = blobs.back();
  blobs.pop_back();

  for (Blob& blob : blobs) {
    const Point apart = blob.place - taken.place;
    const float in_line = std::max(0.0F, 1 - 10 * std::min(std::abs(apart.x), std::abs(apart.y)));
    const float near = std::max(0.0F, 1 - 50 * apart.dot(apart));
    blob.promise -= (1 - kBand) * in_line + kNear * near;
  }
  return taken;
}

bool is_flat(const Plane& samples) {
  const auto [low, high] = std::minmax_element(samples.row(0), samples.row(kBlock));
  return *high - *low < 1;
}

}  // namespace

decltype(CopySketch::spots) find_spots(const Plane& grey, const Box& box, Point shape) {
  const int width = 2 * static_cast<int>(std::lround(shape.x * kSearchSide / 2));
  const int height = 2 * static_cast<int>(std::lround(shape.y * kSearchSide / 2));
  const Plane base =
      filter(grey, resizing(box.left, box.right, width), resizing(box.top, box.bottom, height));

  Octave fine;
  const float first = std::sqrt(kFirstBlur * kFirstBlur - kInherentBlur * kInherentBlur);
  fine.levels[0] = blur(base, first, first);
  blur_from(fine, 1);
  Octave coarse;
  coarse.levels[0] = halve(fine.levels[kLevelsADoubling]);
  coarse.levels[1] = halve(fine.levels[kLevelsADoubling + 1]);
  blur_from(coarse, 2);

  decltype(CopySketch::spots) spots{};
  const Plane& smallest = coarse.levels[0];
  const Plane whole = filter(smallest, resizing(0, smallest.width(), kBlock),
                             resizing(0, smallest.height(), kBlock));
  if (is_flat(whole)) {
    return spots;
  }
  spots[0][0] = describe(whole);

  Blobs blobs;
  find_blobs(fine, 0, blobs);
  find_blobs(coarse, kLevelsADoubling, blobs);

  const Affine unit_to_base = to_pixels(width, height);
  for (std::size_t kind = 0; kind < kSpotKinds; ++kind) {
    for (std::size_t slot = kind == 0 ? 1 : 0; slot < kSpotsOfKind && !blobs[kind].empty();
         ++slot) {
      const Blob blob = take_best(blobs[kind]);

      // Sampled where the blur is half the blob's radius.
      const int level = static_cast<int>(blob.level + 0.5F) - kLevelsADoubling;
      const float spacing = radius_at(blob.level) * kSampleSpacing;
      const Point corner = unit_to_base(blob.place) - Point{1, 1} * (spacing * (kBlock - 1) / 2);
      Spot& spot = spots[kind][slot];
      spot = describe(warp(level < -1 ? base : fine.levels[std::max(level, 0)],
                           Affine::scaling({spacing, spacing}, corner), kBlock, kBlock,
                           Edge::kRepeat));
      spot.x = static_cast<std::uint8_t>((blob.place.x + 0.5F) * 256);
      spot.y = static_cast<std::uint8_t>((blob.place.y + 0.5F) * 256);
      spot.size = static_cast<std::uint8_t>(blob.level * kSizesADoubling / kLevelsADoubling + 0.5F);
    }
  }
  return spots;
}

}  // namespace sig::copies
