#pragma once

#include <optional>

#include "akin/protocol.hpp"
#include "daemon/index/view.hpp"

namespace akind {

/// The thumbnail that the index holds, if the request names it by content, or by the path of a file
/// that is offline or only imported. Refuses a content that the index lacks.
std::optional<akin::Preview> stored_thumbnail(const akin::Thumbnail& request, const View& view);

}  // namespace akind
