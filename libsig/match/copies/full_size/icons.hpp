#pragma once

#include "libsig/match/copies/full_size/registration.hpp"

namespace sig::copies {

/// Whether a picture has as little in it as an icon, a sprite or a logo. Any two
/// such have parts in common, and their mirror images and other colours mean other things.
bool is_icon(const Pyramid& pyramid, bool has_background);

/// Whether two pictures that lie edge to edge are equal, in tone and colour, but for size and
/// encoding.
bool agree_as_they_stand(const Registration& registration);

}  // namespace sig::copies
