#pragma once

#include "libsig/image/filters.hpp"
#include "libsig/image/geometry.hpp"
#include "libsig/image/plane.hpp"

// The inner loops that read a pyramid's layers.

namespace sig::copies {

/// Whether the lightest level from `begin` up to `end` is more than `limit` above the darkest.
bool spans_more_than(int limit, const BytePlane& plane, Pixel begin, Pixel end);

/// How many whole cells of 8 by 8 pixels do so, counting from `begin`.
int count_cells_spanning_more_than(int limit, const BytePlane& plane, Pixel begin, Pixel end);

/// As blur() of a cut(), but in one pass where the kernel is narrow.
FloatPlane blurred_cut(const BytePlane& plane, Pixel corner, Pixel size, const BlurKernel& kernel);

}  // namespace sig::copies
