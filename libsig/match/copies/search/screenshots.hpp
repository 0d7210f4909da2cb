#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <vector>

#include "libsig/match/copies/search/find_copies.hpp"

// Screenshots of one screen come in hundreds, and lie on each other as they stand. So they can be
// ranked without being aligned, in a tenth of the time.

namespace sig::copies {

/// What a picture is to an example, if both are PNG files of one size with unequal thumbnails.
enum class Screenshot : std::uint8_t {
  kNone,
  /// Most blocks of the thumbnails have the same means.
  kChangedInPart,
  /// They have not, as after a change of the tones.
  kChangedAllOver,
  /// Their borders were cut off differently, so the thumbnails do not lie on each other.
  kOtherBorders,
};

Screenshot screenshot_kind(const CopySignature& example, const CopyColumns& columns, Row row);

/// As check_copy() for each, on every core. Of those not changed all over, it takes only the few
/// that are nearest to the example in the `zones` where others have differed from it.
std::vector<Copy> check_screenshots(const CopySignature& example, const CopyColumns& columns,
                                    std::span<const Row> screenshots,
                                    const std::set<std::uint8_t>& zones);

}  // namespace sig::copies
