#pragma once

#include <span>
#include <vector>

#include "libsig/image/geometry.hpp"
#include "libsig/match/series/frame_quality.hpp"

namespace sig::series {

struct PosedFrame {
  FrameQuality quality;
  /// From a unit frame that the series shares, to this frame's.
  Affine pose;
};

/// The sharpness of the frames of one series, place by place in the scene.
class FocusMap {
 public:
  explicit FocusMap(std::span<const PosedFrame> frames);

  /// The logarithm of how much sharper a frame is than the others. What counts most is the middle,
  /// and what some frame has in focus, so a blurred background costs little.
  float sharpness_of(std::size_t frame) const;

  /// Whether several frames each have a part in focus that the others lack.
  bool is_focus_stack() const;

  /// How far two frames are apart in sharpness on average, either way, as a logarithm.
  float distance(std::size_t first, std::size_t second) const;

 private:
  struct Sample {
    float sharpness = 0;
    float confidence = 0;
  };

  struct Place {
    /// One for each frame.
    std::vector<Sample> samples;
    float mean = 0;
    std::size_t sharpest = 0;
    float importance = 0;
  };

  static Sample sample_at(const FrameQuality& quality, Point unit);

  std::size_t frames_;
  /// Those where some frame shows an edge.
  std::vector<Place> places_;
};

/// Higher for a frame that uses more of the grey levels and burns less out, on the scale of
/// FocusMap::sharpness_of().
float exposure_merit(const FrameQuality& quality);

}  // namespace sig::series
