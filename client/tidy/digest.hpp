#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "client/protocol/file_descriptor.hpp"

namespace akin::tidy {

/// What reading a file gave.
struct Digest {
  /// Whether both could be read, and gave the same bytes.
  bool matches(const Digest& other) const { return cause == 0 && content == other.content; }

  /// As Match::content has it. Empty after a failure, whose errno is `cause`.
  std::string content;
  int cause = 0;
};

/// What it throws ends the reading.
using OnBlock = std::function<void(std::string_view)>;

/// Leaves the access time alone where that is allowed, and does not wait for a pipe.
FileDescriptor open_to_read(const std::string& path);

/// Of the first `length` bytes. If `file` is none, errno must still tell why.
Digest digest_of(const FileDescriptor& file, std::uint64_t length, const OnBlock& on_block = {});

/// The same for all of a file, which fails unless it has `size` bytes.
Digest whole_digest_of(const FileDescriptor& file, std::uint64_t size, const OnBlock& on_block);

}  // namespace akin::tidy
