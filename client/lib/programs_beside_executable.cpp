#include "client/lib/programs.hpp"

#include <unistd.h>

#include <array>
#include <climits>

namespace akin {

std::filesystem::path program_folder() {
  std::array<char, PATH_MAX> buffer;
  const ssize_t length = readlink("/proc/self/exe", buffer.data(), buffer.size());
  if (length < 0) {
    return AKIN_INSTALLED_BIN;
  }
  const std::string_view executable(buffer.data(), length);
  return executable.substr(0, executable.rfind('/'));
}

}  // namespace akin
