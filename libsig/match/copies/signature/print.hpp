#pragma once

#include "libsig/match/copies/planes/plane.hpp"
#include "libsig/match/copies/signature/content.hpp"
#include "libsig/match/copies/signature/copy_signature.hpp"

namespace sig::copies {

CopyPrint encode_print(const Plane& grey, const Box& box);

/// CopyPrint::kSide pixels a side.
Plane decode_print(const CopyPrint& print);

}  // namespace sig::copies
