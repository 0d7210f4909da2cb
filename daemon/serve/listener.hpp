#pragma once

#include <filesystem>
#include <optional>

#include "akin/places.hpp"
#include "daemon/file_descriptor.hpp"

namespace akind {

/// Makes a folder that only this user can enter, or closes an existing one to the others.
void make_private_folder(const std::filesystem::path& folder);

/// Whether a daemon accepts connections at `socket`.
bool is_listening(const std::filesystem::path& socket);

/// The daemon's listening socket, and the files that lead clients to it. Only the holder of the
/// instance's lock may make one.
class Listener {
 public:
  /// Takes over `inherited`, the socket from systemd, if there is one; else binds its own.
  Listener(const akin::Places& places, FileDescriptor inherited);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() { withdraw(); }

  FileDescriptor take_socket() { return std::move(socket_); }

  /// Removes the socket's file if it is still this daemon's own.
  void withdraw();

 private:
  FileDescriptor socket_;
  std::filesystem::path path_;
  std::optional<std::uint64_t> bound_inode_;
};

}  // namespace akind
