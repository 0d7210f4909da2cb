#include "libsig/match/series/focus.hpp"

#include <algorithm>
#include <cmath>

namespace sig::series {
namespace {

constexpr int kTiles = FrameQuality::kTilesASide;

// Subjects tend to lie this near to the middle, in widths. The rest still counts a little.
constexpr float kSubjectRadius = 0.17F;
constexpr float kEdgeImportance = 0.05F;
// What a frame without any edge scores, which is as a very blurred one.
constexpr float kBlank = -1.5F;

// In a stack, three frames are each the best in a part of the scene, and all together are clearly
// sharper than any one.
constexpr std::ptrdiff_t kFewestInStack = 3;
constexpr float kLeastShareInFocus = 0.08F;
constexpr float kLeastStackGain = 0.3F;

// A stop too dark loses a bit of entropy, and then weighs as much as a slight blur.
constexpr float kMeritOfABit = 0.2F;
constexpr float kCostOfBurning = 0.6F;

}  // namespace

/// Interpolated between the tiles.
FocusMap::Sample FocusMap::sample_at(const FrameQuality& quality, Point unit) {
  const Point at = to_pixels(kTiles, kTiles)(unit);
  Sample sum;
  for (int tile = 0; tile < FrameQuality::kTiles; ++tile) {
    const Point apart = as_point({tile % kTiles, tile / kTiles}) - at;
    const float weight = std::fmax(0.0F, 1 - std::abs(apart.x)) *
                         std::fmax(0.0F, 1 - std::abs(apart.y)) * quality.confidence[tile] /
                         UINT8_MAX;
    sum.sharpness += weight * quality.sharpness[tile] / (2 * FrameQuality::kUnit);
    sum.confidence += weight;
  }
  return sum.confidence > 0 ? Sample{sum.sharpness / sum.confidence, sum.confidence} : Sample();
}

FocusMap::FocusMap(std::span<const PosedFrame> frames) : frames_(frames.size()) {
  for (int tile = 0; tile < FrameQuality::kTiles; ++tile) {
    const Point unit =
        to_pixels(kTiles, kTiles).inverse()(as_point({tile % kTiles, tile / kTiles}));
    Place place;
    float total = 0;
    float centrality = 0;
    for (const PosedFrame& frame : frames) {
      const Point there = frame.pose(unit);
      const Sample sample = place.samples.emplace_back(sample_at(frame.quality, there));
      place.mean += sample.confidence * sample.sharpness;
      total += sample.confidence;
      centrality += std::exp(-there.dot(there) / (2 * kSubjectRadius * kSubjectRadius));
    }
    if (!(total > 0)) {
      continue;
    }
    place.mean /= total;

    const auto sharpest = std::ranges::max_element(place.samples, {}, [&](const Sample& sample) {
      return sample.confidence * (sample.sharpness - place.mean);
    });
    place.sharpest = sharpest - place.samples.begin();
    place.importance = (centrality / static_cast<float>(frames_) + kEdgeImportance) *
                       sharpest->confidence * sharpest->sharpness * sharpest->sharpness;
    places_.push_back(std::move(place));
  }
}

float FocusMap::sharpness_of(std::size_t frame) const {
  float sum = 0;
  float total = 0;
  for (const Place& place : places_) {
    const Sample& sample = place.samples[frame];
    sum += place.importance * sample.confidence * (sample.sharpness - place.mean);
    total += place.importance * sample.confidence;
  }
  return total > 0 ? sum / total : kBlank;
}

bool FocusMap::is_focus_stack() const {
  // For each frame: where it is clearly the best, what it loses to the best, and where it counts.
  std::vector<float> wins(frames_);
  std::vector<float> losses(frames_);
  std::vector<float> totals(frames_);
  for (const Place& place : places_) {
    const Sample& best = place.samples[place.sharpest];
    wins[place.sharpest] += best.sharpness - place.mean > kLeastStackGain ? best.confidence : 0;
    for (std::size_t frame = 0; frame < frames_; ++frame) {
      const float weight = std::min(best.confidence, place.samples[frame].confidence);
      losses[frame] += weight * (best.sharpness - place.samples[frame].sharpness);
      totals[frame] += weight;
    }
  }

  // The more frames there are, the thinner is the slice of each.
  const float least_share = kLeastShareInFocus * kFewestInStack / static_cast<float>(frames_);
  std::ptrdiff_t contributors = 0;
  for (std::size_t frame = 0; frame < frames_; ++frame) {
    if (losses[frame] <= kLeastStackGain * totals[frame]) {
      return false;
    }
    contributors += wins[frame] > least_share * totals[frame] ? 1 : 0;
  }
  return contributors >= kFewestInStack;
}

float FocusMap::distance(std::size_t first, std::size_t second) const {
  float sum = 0;
  float total = 0;
  for (const Place& place : places_) {
    const auto [a, b] = std::pair(place.samples[first], place.samples[second]);
    sum += a.confidence * b.confidence * std::abs(a.sharpness - b.sharpness);
    total += a.confidence * b.confidence;
  }
  return total > 0 ? sum / total : 0;
}

float exposure_merit(const FrameQuality& quality) {
  return kMeritOfABit * quality.entropy / FrameQuality::kUnit -
         kCostOfBurning * quality.burnt / UINT8_MAX;
}

}  // namespace sig::series
