#include "client/lib/connection.hpp"

#include "client/lib/system_failure.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>

namespace akin {
namespace {

/// Far above the longest reply, which lists every skipped file.
constexpr std::size_t kLongestReply = 2'000'000'000;

/// A process closes its files a moment before it is gone; this is only a bound on that moment.
constexpr int kExitMilliseconds = 2000;

/// Returns 0, or the errno.
int connect_to(int socket, const Path& path) {
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  std::string name = path;

  // An address holds 107 bytes, but /proc gives any file a short name.
  FileDescriptor file;
  if (name.size() >= sizeof address.sun_path) {
    file = FileDescriptor(open(path.c_str(), O_PATH | O_CLOEXEC));
    if (!file) {
      return errno;
    }
    name = file.link();
  }

  name.copy(address.sun_path, name.size());
  const auto* generic = reinterpret_cast<const sockaddr*>(&address);
  return TEMP_FAILURE_RETRY(connect(socket, generic, sizeof address)) == 0 ? 0 : errno;
}

/// By its name, which a process keeps while it exits.
bool is_daemon(pid_t process) {
  const std::string file = "/proc/" + std::to_string(process) + "/comm";
  const FileDescriptor name(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  std::string text(sizeof "akind", '\0');
  return name && read(name.get(), text.data(), text.size()) > 0 && text == "akind\n";
}

}  // namespace

std::unique_ptr<Connection> Connection::open(const Places& places) {
  FileDescriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (!socket) {
    throw system_failure("make a socket");
  }

  for (const Path& path : {places.data / "socket", places.socket}) {
    const int cause = connect_to(socket.get(), path);
    if (cause == ENOENT || cause == ECONNREFUSED) {
      continue;
    }
    if (cause != 0) {
      throw system_failure("connect to " + path.native(), cause);
    }

    ucred peer{};
    socklen_t size = sizeof peer;
    if (getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 ||
        peer.uid != geteuid()) {
      throw Error(ErrorCode::kDenied, path.native() + " belongs to another user's process");
    }
    return std::make_unique<Connection>(std::move(socket), peer.pid);
  }
  return nullptr;
}

Connection::Connection(FileDescriptor socket, pid_t listener)
    : socket_(std::move(socket)),
      listener_(listener),
      lines_(socket_.get(), "the reply", kLongestReply) {}

void Connection::send(std::string_view line) {
  while (!line.empty()) {
    const ssize_t sent =
        TEMP_FAILURE_RETRY(::send(socket_.get(), line.data(), line.size(), MSG_NOSIGNAL));
    if (sent < 0 && (errno == EPIPE || errno == ECONNRESET)) {
      return;
    }
    if (sent < 0) {
      throw system_failure("send the request");
    }
    line.remove_prefix(sent);
  }
}

std::optional<std::string_view> Connection::receive() {
  const auto line = lines_.next();
  return line && line->ends_with('\n') ? line : std::nullopt;
}

void Connection::await_exit() {
  const FileDescriptor process(
      is_daemon(listener_) ? static_cast<int>(syscall(SYS_pidfd_open, listener_, 0)) : -1);
  while (receive()) {
  }
  if (process) {
    pollfd exit{.fd = process.get(), .events = POLLIN, .revents = 0};
    TEMP_FAILURE_RETRY(poll(&exit, 1, kExitMilliseconds));
  }
}

void Connection::interrupt() {
  shutdown(socket_.get(), SHUT_RDWR);
}

}  // namespace akin
