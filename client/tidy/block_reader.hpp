#pragma once

#include <fcntl.h>

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "client/protocol/file_descriptor.hpp"

namespace akin::tidy {

/// Reads a file from start to end.
class BlockReader {
 public:
  /// A pipe that has taken the file's place does not block.
  explicit BlockReader(const std::string& path)
      : file_(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)) {}

  const FileDescriptor& file() const { return file_; }

  /// A whole block unless the file ends, and valid until the next call. Nothing if a read fails,
  /// with the cause in errno.
  std::optional<std::string_view> next() {
    std::size_t filled = 0;
    for (ssize_t length = 1; length > 0 && filled < block_.size(); filled += length) {
      length = TEMP_FAILURE_RETRY(read(file_.get(), &block_[filled], block_.size() - filled));
      if (length < 0) {
        return std::nullopt;
      }
    }
    return std::string_view(block_.data(), filled);
  }

 private:
  FileDescriptor file_;
  /// Few reads, and blocks that stay in the cache.
  std::array<char, 64 << 10> block_;
};

}  // namespace akin::tidy
