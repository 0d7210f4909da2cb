#pragma once

#include "libsig/match/copies/content.hpp"
#include "libsig/match/copies/copy_signature.hpp"
#include "libsig/match/copies/plane.hpp"

namespace sig::copies {

CopyPrint encode_print(const Plane& grey, const Box& box);

/// CopyPrint::kSide pixels a side.
Plane decode_print(const CopyPrint& print);

}  // namespace sig::copies
