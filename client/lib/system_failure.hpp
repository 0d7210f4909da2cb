#pragma once

#include <cerrno>
#include <string>
#include <system_error>

#include "akin/protocol.hpp"

namespace akin {

/// "cannot ACTION: CAUSE".
inline Error system_failure(const std::string& action, int cause = errno) {
  const ErrorCode code = cause == ENOENT   ? ErrorCode::kNotFound
                         : cause == EACCES ? ErrorCode::kDenied
                                           : ErrorCode::kFailed;
  return {code, "cannot " + action + ": " + std::generic_category().message(cause)};
}

}  // namespace akin
