#pragma once

#include <sys/inotify.h>

#include <array>
#include <string_view>

#include "daemon/file_descriptor.hpp"

namespace akind {

/// An inotify instance that never blocks. It is empty when the user has as many as are allowed.
inline FileDescriptor open_inotify() {
  return FileDescriptor(inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
}

/// Calls `handle(event, name)` for the queued events, and stops at `most` so that a flood ends.
template <typename Handle>
void read_events(const FileDescriptor& inotify, std::size_t most, Handle handle) {
  alignas(inotify_event) std::array<char, 32 << 10> buffer;
  for (std::size_t handled = 0; handled < most;) {
    const ssize_t length = ::read(inotify.get(), buffer.data(), buffer.size());
    if (length <= 0) {
      return;
    }
    for (const char* at = buffer.data(); at < buffer.data() + length; ++handled) {
      const auto& event = *reinterpret_cast<const inotify_event*>(at);
      handle(event, std::string_view(event.len > 0 ? event.name : ""));
      at += sizeof event + event.len;
    }
  }
}

}  // namespace akind
