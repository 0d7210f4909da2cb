#pragma once

#include <vector>

#include "libsig/decode/picture.hpp"
#include "libsig/match/copies/planes/plane.hpp"

namespace sig::copies {

/// Makes each line of a result from `taps` lines of the source, `step` apart. Lines past the
/// source's edge repeat the edge.
struct LineFilter {
  int taps = 0;
  int step = 1;
  /// The first source line for each line of the result.
  std::vector<int> first;
  /// `taps` for each line of the result.
  std::vector<float> weights;
};

/// Shrinks or enlarges the lines from `begin` up to `end` to `count` lines.
LineFilter resizing(int begin, int end, int count);

/// From 0 to 255. `picture` is kSide by kSide.
Plane luma(const Picture& picture);

Plane filter(const Plane& plane, const LineFilter& across, const LineFilter& down);

/// Each pixel is the mean of four.
Plane halve(const Plane& plane);

}  // namespace sig::copies
