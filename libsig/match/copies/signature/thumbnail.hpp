#pragma once

#include "libsig/image/plane.hpp"
#include "libsig/match/copies/signature/content.hpp"
#include "libsig/match/copies/signature/copy_signature.hpp"

namespace sig::copies {

CopyThumbnail encode_thumbnail(const FloatPlane& grey, const Box& box);

/// CopyThumbnail::kSide pixels a side.
FloatPlane decode_thumbnail(const CopyThumbnail& thumbnail);

}  // namespace sig::copies
