#pragma once

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <string_view>

#include "akin/protocol.hpp"

namespace akind {

template <typename... Arguments>
[[noreturn]] void refuse(akin::ErrorCode code, fmt::format_string<Arguments...> reason,
                         Arguments&&... arguments) {
  throw akin::Error(code, fmt::format(reason, std::forward<Arguments>(arguments)...));
}

/// Refuses because a system call on a path of the request failed with `cause`.
[[noreturn]] inline void refuse_path(std::string_view action, std::string_view path, int cause) {
  if (cause == ENOENT) {
    refuse(akin::ErrorCode::kNotFound, "cannot {} {}: no such file or folder; check the path",
           action, path);
  }
  const auto code = cause == EACCES ? akin::ErrorCode::kDenied : akin::ErrorCode::kUnreadable;
  std::string reason = std::strerror(cause);
  reason[0] = static_cast<char>(std::tolower(reason[0]));
  refuse(code, "cannot {} {}: {}", action, path, reason);
}

}  // namespace akind
