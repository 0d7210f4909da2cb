#pragma once

#include "libsig/match/copies/check/alignment.hpp"

namespace sig::copies {

/// For pictures that are shifted against each other: whether they are two scans of a print, and not
/// two frames of a camera that moved. A print is flat, so its scans agree as closely as copies do,
/// but they differ in tone. A camera keeps its tones, or changes only its exposure.
bool is_rescan(const DecodedThumbnail& wide, const DecodedThumbnail& close, const Affine& to_close);

}  // namespace sig::copies
