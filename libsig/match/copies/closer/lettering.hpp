#pragma once

#include "libsig/match/copies/closer/closeup.hpp"

namespace sig::copies {

/// Whether a picture is mostly letters and lines on plain ground: a page, a slide, a screenshot
/// or a drawing, and not a photograph.
bool is_document(const Closeup& closeup);

/// Whether it has text in and around the box between two corners, given in its unit frame.
bool is_lettered(const Closeup& closeup, Point corner, Point opposite);

}  // namespace sig::copies
