#pragma once

#include <optional>

#include "akin/protocol.hpp"
#include "daemon/index/view.hpp"

namespace akind {

/// The thumbnail that the index holds, if the request names it by content, or by the path of a file
/// that is offline or only imported. Refuses a content that the index lacks.
std::optional<akin::Preview> stored_thumbnail(const akin::Thumbnail& request, const View& view);

/// That of a picture which has a signature, with a longer side of at most `side`.
akin::Preview stored_preview(const Snapshot& snapshot, PictureRow picture,
                             std::uint32_t side = UINT32_MAX);

}  // namespace akind
