#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "akin/protocol.hpp"

namespace akin::setup {

struct Download {
  std::string url;
  /// Holds the start of the file, or does not exist.
  Path path;
  /// Of the whole file. A server that offers another size is refused.
  std::uint64_t size = 0;
  /// With how far into the file the server is.
  std::function<void(std::uint64_t)> on_bytes;
  /// Before a pause between two attempts.
  std::function<void()> on_pause;
};

/// Appends the rest of the file, trying again after whatever may pass. Honours the proxy and
/// certificate variables. Throws Error, and what has arrived stays for the next call.
void download(const Download& wanted);

}  // namespace akin::setup
