#pragma once

#include "libsig/image/geometry.hpp"
#include "libsig/image/plane.hpp"
#include "libsig/match/copies/signature/copy_signature.hpp"

namespace sig::copies {

/// A keypoint with no place yet, for the patch in `samples`, which is kBlock pixels a side.
Keypoint describe_patch(const FloatPlane& samples, int stable_bits);

/// The keypoint as it would be had its patch been given a further `orientation`.
Keypoint reoriented(Keypoint keypoint, Orientation orientation);

}  // namespace sig::copies
