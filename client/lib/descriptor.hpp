#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

#include "akin/protocol.hpp"

namespace akin {

/// Owns a file descriptor, or none if that is negative.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}

  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }

  ~Descriptor() {
    if (number_ >= 0) {
      close(number_);
    }
  }

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_ = -1;
};

/// "cannot ACTION: CAUSE".
inline Error system_failure(const std::string& action, int cause = errno) {
  const ErrorCode code = cause == ENOENT   ? ErrorCode::kNotFound
                         : cause == EACCES ? ErrorCode::kDenied
                                           : ErrorCode::kFailed;
  return {code, "cannot " + action + ": " + std::generic_category().message(cause)};
}

}  // namespace akin
