#pragma once

#include <sys/types.h>

#include <memory>
#include <optional>
#include <string_view>

#include "akin/places.hpp"
#include "client/lib/line_reader.hpp"
#include "client/protocol/file_descriptor.hpp"

namespace akin {

/// A socket connected to a daemon of this user's.
class Connection {
 public:
  /// Null if no daemon listens. Throws Error if one does but is another user's.
  static std::unique_ptr<Connection> open(const Places& places);

  Connection(FileDescriptor socket, pid_t listener);

  /// A daemon that has hung up is no error here: it may have said why, which receive() gives.
  void send(std::string_view line);

  /// Nothing once the daemon has hung up. Valid until the next call.
  std::optional<std::string_view> receive();

  /// Reads until the daemon hangs up, which one that is stopping does by exiting.
  void await_exit();

  /// Ends send() and receive(), from any thread.
  void interrupt();

 private:
  FileDescriptor socket_;
  /// The daemon, or systemd where that made the socket.
  pid_t listener_;
  LineReader lines_;
};

}  // namespace akin
