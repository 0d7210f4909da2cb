#pragma once

#include "libsig/match/copies/planes/plane.hpp"
#include "libsig/match/copies/signature/content.hpp"
#include "libsig/match/copies/signature/copy_signature.hpp"

namespace sig::copies {

CopyThumbnail encode_thumbnail(const Plane& grey, const Box& box);

/// CopyThumbnail::kSide pixels a side.
Plane decode_thumbnail(const CopyThumbnail& thumbnail);

}  // namespace sig::copies
