#pragma once

#include <vector>

namespace sig {

/// A linear map along one axis. Makes each line of a result from `taps` lines of the source, `step`
/// apart. filter() applies it to a plane, and a Shrinker to rows of bytes as they arrive.
struct LineFilter {
  int count() const { return static_cast<int>(first.size()); }

  int taps = 1;
  int step = 1;
  /// The first source line for each line of the result.
  std::vector<int> first;
  /// `taps` for each line of the result. Some may be zero.
  std::vector<float> weights;
};

/// Takes a picture to `count` lines, so that each is the average of the scene over the area that it
/// covers. It reads no line outside the picture, and `first` never decreases. `extent` is the
/// length of the picture in source lines. It has a fraction when the last lies partly outside, as a
/// JPEG's last block does.
///
/// The running sum of the pixels is the scene's exact integral at every pixel border, and a cubic
/// through those sums gives it in between. Whole ratios are thus plain averages, other ratios
/// blur less than if pixels were flat squares, and enlarging is smooth. That is what makes the
/// result nearly independent of the resolution that a picture arrives in.
LineFilter area_filter(double extent, int count);

/// Shrinks or enlarges the lines from `begin` up to `end` to `count` lines. Softer than the above.
LineFilter triangle_filter(int begin, int end, int count);

}  // namespace sig
