#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "daemon/file_descriptor.hpp"

// Messages of a fixed size on a Unix socket, each with one open file or two.

namespace akind {

/// The second of `files` may be negative. Never blocks, and says whether all was sent.
bool send_with_files(int socket, std::span<const std::byte> message, std::array<int, 2> files);

/// Blocks. Gives no descriptor once the other end is closed.
std::array<FileDescriptor, 2> receive_with_files(int socket, std::span<std::byte> message);

}  // namespace akind
