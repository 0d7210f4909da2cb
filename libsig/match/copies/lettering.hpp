#pragma once

#include "libsig/match/copies/closeup.hpp"

namespace sig::copies {

/// Whether a picture is mostly letters and lines on plain ground: a page, a slide, a screenshot
/// or a drawing, and not a photograph.
bool is_document(const Closeup& closeup);

}  // namespace sig::copies
