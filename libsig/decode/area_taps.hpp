#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace sig {

/// The weights that take one axis of a picture to another number of pixels, so that each new
/// pixel is the average of the scene over the area that it covers.
///
/// The running sum of the pixels is the scene's exact integral at every pixel border, and a cubic
/// through those sums gives it in between. Whole ratios are thus plain averages, other ratios
/// blur less than if pixels were flat squares, and enlarging is smooth. That is what makes the
/// result nearly independent of the resolution that a picture arrives in.
class AreaTaps {
 public:
  /// `extent` is the length of the picture in source pixels. It has a fraction when the last
  /// pixel lies partly outside, as a JPEG's last block does.
  AreaTaps(double extent, std::uint32_t target);

  std::uint32_t source_count() const { return source_count_; }
  std::uint32_t target_count() const { return firsts_.size(); }

  /// How many consecutive source pixels each target pixel reads. Some weights may be zero.
  std::uint32_t width() const { return width_; }

  /// For each target pixel, the first source pixel that it reads. Never decreases.
  std::span<const std::uint32_t> firsts() const { return firsts_; }

  /// width() weights a target pixel, which sum to one.
  std::span<const float> weights() const { return weights_; }

 private:
  std::uint32_t source_count_;
  std::uint32_t width_ = 1;
  std::vector<std::uint32_t> firsts_;
  std::vector<float> weights_;
};

}  // namespace sig
