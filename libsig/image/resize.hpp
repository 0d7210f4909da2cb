#pragma once

#include "libsig/image/line_filter.hpp"
#include "libsig/image/plane.hpp"

namespace sig {

/// Lines past the plane's edge repeat the edge.
FloatPlane filter(const FloatPlane& plane, const LineFilter& across, const LineFilter& down);

}  // namespace sig
