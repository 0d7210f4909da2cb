#pragma once

#include "libsig/match/copies/full_size/pyramid.hpp"

namespace sig::copies {

/// Whether a picture is mostly letters and lines on plain background: a page, a slide, a screenshot
/// or a drawing, and not a photograph.
bool is_document(const Pyramid& pyramid);

/// Whether it has text in and around the box between two corners, given in its unit frame.
bool is_lettered(const Pyramid& pyramid, Point corner, Point opposite);

}  // namespace sig::copies
