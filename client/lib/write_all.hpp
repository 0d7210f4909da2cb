#pragma once

#include <string>
#include <string_view>

#include "client/lib/system_failure.hpp"
#include "client/protocol/file_descriptor.hpp"

namespace akin {

/// Throws Error, which says that it cannot write `name`.
inline void write_all(const FileDescriptor& file, std::string_view content,
                      const std::string& name) {
  while (!content.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(file.get(), content.data(), content.size()));
    if (written < 0) {
      throw system_failure("write " + name);
    }
    content.remove_prefix(written);
  }
}

}  // namespace akin
