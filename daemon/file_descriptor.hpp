#pragma once

#include <cerrno>
#include <string>
#include <system_error>

#include "client/protocol/file_descriptor.hpp"

namespace akind {

using akin::FileDescriptor;

/// Passes on the result of a system call, or throws "cannot `action`: cause" if it is negative.
template <typename Result>
Result checked(Result result, const std::string& action) {
  if (result < 0) {
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(), "cannot " + action);
  }
  return result;
}

}  // namespace akind
