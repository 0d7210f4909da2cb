#pragma once

#include <optional>

#include "libsig/match/copies/check/alignment.hpp"
#include "libsig/match/copies/check/verdict.hpp"

namespace sig::copies {

/// The last stage: whether the pictures are one, given roughly how the example lies on the other.
std::optional<CopyVerdict> check(const DecodedThumbnail& example, const DecodedThumbnail& other,
                                 const Affine& to_other);

}  // namespace sig::copies
