#include "libsig/match/copies/signature/keypoints.hpp"

#include <algorithm>
#include <cmath>

#include "libsig/image/filters.hpp"
#include "libsig/image/resize.hpp"
#include "libsig/image/warp.hpp"
#include "libsig/match/copies/signature/dct.hpp"
#include "libsig/match/copies/signature/keypoint_descriptor.hpp"

namespace sig::copies {
namespace {

// Blobs are sought in a picture of this side squared, in the content's own shape.
constexpr int kSearchSide = 80;
// Each level of blur is a third of a doubling wider than the last.
constexpr int kLevelsADoubling = 3;
constexpr float kFirstBlur = 1.2F;
// What resizing leaves.
constexpr float kInherentBlur = 0.5F;
// The Hessian response of a blob of about two grey levels.
constexpr float kFaintest = 0.1F;
// Between the samples of a patch, in blob radii.
constexpr float kSampleSpacing = 1.1F;
// More make a key rarer, and likelier to be spoilt by an edit. The whole picture has one chance.
constexpr int kStableBits = 17;
constexpr int kWholeStableBits = 15;

// A blob's priority is this times the logarithm of its Hessian response, less these costs.
constexpr float kStrengthWorth = 0.35F;
// Times its squared distance from the middle, which a crop tends to keep.
constexpr float kOffCentreCost = 3.5F;
// Times the share of its patch's radius that the edge cuts off.
constexpr float kCutCost = 3;
// For being level with a chosen blob, or next to it: one caption or one cut would spoil both.
constexpr float kInLineCost = 0.2F;
constexpr float kNearCost = 0.5F;

float radius_at(float level) {
  return kFirstBlur * std::exp2(level / kLevelsADoubling);
}

/// Levels of blur at one size. Blobs are found on all but the outer two.
constexpr int kOctaveLevels = kLevelsADoubling + 2;
using Octave = std::array<FloatPlane, kOctaveLevels>;

struct Blob {
  /// In the unit frame.
  Point place;
  float level = 0;
  float priority = 0;
};

/// Where a parabola through three values peaks, from the middle one.
float parabola_peak(float before, float middle, float after) {
  return 0.5F * (after - before) / (2 * middle - before - after);
}

/// One pixel of hessian_response().
float hessian_response_at(const FloatPlane& plane, int x, int y) {
  const float* above = plane[y - 1] + x;
  const float* middle = plane[y] + x;
  const float* below = plane[y + 1] + x;
  const float xy = (above[-1] + below[1] - above[1] - below[-1]) / 4;
  return (middle[-1] + middle[1] - 2 * *middle) * (*above + *below - 2 * *middle) - xy * xy;
}

void blur_from(Octave& octave, int first) {
  for (int level = first; level < kOctaveLevels; ++level) {
    const float more = more_blur(radius_at(level - 1), radius_at(level));
    octave[level] = blur(octave[level - 1], {more, more});
  }
}

using Blobs = std::array<std::vector<Blob>, kKeypointKinds>;

void find_blobs(const Octave& octave, int first_level, Blobs& blobs) {
  const int stride = octave[0].stride();
  const Affine to_unit = to_pixels(octave[0].width(), octave[0].height()).inverse();
  const auto gain = [](int level) { return std::pow(radius_at(level), 4.0F); };

  for (int level = 1; level + 1 < kOctaveLevels; ++level) {
    const float reach = radius_at(level) * kSampleSpacing * kBlock / 2;
    const FloatPlane response = hessian_response(octave[level], gain(level));
    const float finer_gain = gain(level - 1);
    const float coarser_gain = gain(level + 1);
    for (const auto [x, y] : peaks(response, kFaintest)) {
      const float* peak = response[y] + x;
      const float finer = finer_gain * hessian_response_at(octave[level - 1], x, y);
      const float coarser = coarser_gain * hessian_response_at(octave[level + 1], x, y);
      if (*peak <= std::max(finer, coarser)) {
        continue;
      }

      Blob blob;
      blob.place = to_unit({x + parabola_peak(peak[-1], *peak, peak[1]),
                            y + parabola_peak(peak[-stride], *peak, peak[stride])});
      blob.level = first_level + level + parabola_peak(finer, *peak, coarser);

      const float cut = std::max({0.0F, (std::abs(blob.place.x) - 0.5F) / (reach * to_unit.xx) + 1,
                                  (std::abs(blob.place.y) - 0.5F) / (reach * to_unit.yy) + 1});
      blob.priority = kStrengthWorth * std::log(*peak) -
                      kOffCentreCost * blob.place.dot(blob.place) - kCutCost * cut;

      const float* pixel = octave[level][y] + x;
      blobs[pixel[-1] + pixel[1] > 2 * *pixel ? 1 : 0].push_back(blob);
    }
  }
}

/// Removes the most promising blob, and lowers the priority of its neighbours.
Blob take_best(std::vector<Blob>& blobs) {
  const auto best = std::ranges::max_element(blobs, {}, &Blob::priority);
  const Blob taken = *best;
  *best = blobs.back();
  blobs.pop_back();

  for (Blob& blob : blobs) {
    const Point apart = blob.place - taken.place;
    const float in_line = std::max(0.0F, 1 - 10 * std::min(std::abs(apart.x), std::abs(apart.y)));
    const float near = std::max(0.0F, 1 - 50 * apart.dot(apart));
    blob.priority -= kInLineCost * in_line + kNearCost * near;
  }
  return taken;
}

bool is_flat(const FloatPlane& samples) {
  const auto [low, high] = std::minmax_element(samples[0], samples[kBlock]);
  return *high - *low < 1;
}

FloatPlane search_picture(const FloatPlane& grey, const Box& box, Point shape) {
  const int width = 2 * static_cast<int>(std::lround(shape.x * kSearchSide / 2));
  const int height = 2 * static_cast<int>(std::lround(shape.y * kSearchSide / 2));
  return filter(grey, triangle_filter(box.left, box.right, width),
                triangle_filter(box.top, box.bottom, height));
}

/// `coarse` is the first level of the second octave.
Keypoint describe_whole(const FloatPlane& coarse) {
  // Not quite the whole, since a border may leave a sliver in one copy and none in another.
  const auto inner = [](int length) {
    return triangle_filter(length / 12, length - length / 12, kBlock);
  };
  const FloatPlane whole = filter(coarse, inner(coarse.width()), inner(coarse.height()));
  return is_flat(whole) ? Keypoint{} : describe_patch(whole, kWholeStableBits);
}

}  // namespace

Keypoint whole_keypoint(const FloatPlane& grey, const Box& box, Point shape) {
  const float sigma = more_blur(kInherentBlur, radius_at(kLevelsADoubling));
  return describe_whole(blur(search_picture(grey, box, shape), {sigma, sigma}).halved());
}

decltype(CopySketch::keypoints) find_keypoints(const FloatPlane& grey, const Box& box,
                                               Point shape) {
  const FloatPlane base = search_picture(grey, box, shape);

  Octave fine;
  const float first = more_blur(kInherentBlur, kFirstBlur);
  fine[0] = blur(base, {first, first});
  blur_from(fine, 1);
  Octave coarse;
  coarse[0] = fine[kLevelsADoubling].halved();
  coarse[1] = fine[kLevelsADoubling + 1].halved();
  blur_from(coarse, 2);

  decltype(CopySketch::keypoints) keypoints{};
  keypoints[0][0] = describe_whole(coarse[0]);
  if (keypoints[0][0].stable == 0) {
    return keypoints;
  }

  Blobs blobs;
  find_blobs(fine, 0, blobs);
  find_blobs(coarse, kLevelsADoubling, blobs);

  const Affine unit_to_base = to_pixels(base.width(), base.height());
  for (std::size_t kind = 0; kind < kKeypointKinds; ++kind) {
    for (std::size_t slot = kind == 0 ? 1 : 0; slot < kKeypointsOfKind && !blobs[kind].empty();
         ++slot) {
      const Blob blob = take_best(blobs[kind]);

      // Sampled where the blur is half the blob's radius.
      const int level = static_cast<int>(std::lround(blob.level)) - kLevelsADoubling;
      const float spacing = radius_at(blob.level) * kSampleSpacing;
      const Point corner = unit_to_base(blob.place) - Point{1, 1} * (spacing * (kBlock - 1) / 2);
      Keypoint& keypoint = keypoints[kind][slot];
      keypoint = describe_patch(
          warp(level < -1 ? base : fine[std::max(level, 0)],
               Affine::scaling({spacing, spacing}, corner), kBlock, kBlock, {HUGE_VALF, HUGE_VALF}),
          kStableBits);
      keypoint.x = static_cast<std::uint8_t>((blob.place.x + 0.5F) * 256);
      keypoint.y = static_cast<std::uint8_t>((blob.place.y + 0.5F) * 256);
      keypoint.size =
          static_cast<std::uint8_t>(std::lround(blob.level * kSizesADoubling / kLevelsADoubling));
    }
  }
  return keypoints;
}

}  // namespace sig::copies
