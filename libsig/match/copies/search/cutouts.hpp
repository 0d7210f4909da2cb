#pragma once

#include <optional>

#include "libsig/match/copies/check/verdict.hpp"
#include "libsig/match/copies/search/query.hpp"

namespace sig::copies {

/// Whether one picture may be the other, which is transparent, laid on another plain ground. The
/// thumbnails hold no alpha, so this is never sure: the verdict has a doubt that the files settle.
std::optional<CopyVerdict> check_across_grounds(const CopyQuery& example, const CopySketch& sketch,
                                                const CopyThumbnail& thumbnail);

}  // namespace sig::copies
