#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

namespace akind {

/// An open file descriptor, or none.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}

  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }

  ~Descriptor() {
    if (number_ >= 0) {
      ::close(number_);
    }
  }

  int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }
  explicit operator bool() const { return number_ >= 0; }

  /// A path that leads to the open file itself, wherever it has been moved.
  std::string link() const { return "/proc/self/fd/" + std::to_string(number_); }

 private:
  int number_ = -1;
};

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
