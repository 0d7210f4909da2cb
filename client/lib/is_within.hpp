#pragma once

#include <string_view>

#include "akin/protocol/basics.hpp"

namespace akin {

/// Whether the absolute `path` is `folder` or lies below it, by their spelling alone. Everything
/// lies within an empty `folder`.
inline bool is_within(const Path& path, const Path& folder) {
  const std::string_view whole = path.native();
  const std::string_view top =
      std::string_view(folder.native()).substr(0, folder.native().find_last_not_of('/') + 1);
  return whole.starts_with(top) && (whole.size() == top.size() || whole[top.size()] == '/');
}

}  // namespace akin
