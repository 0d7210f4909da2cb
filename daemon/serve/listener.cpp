#include "daemon/serve/listener.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "daemon/watch/stamp.hpp"

namespace akind {
namespace {

namespace fs = std::filesystem;

FileDescriptor new_socket() {
  const int type = SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK;
  return FileDescriptor(checked(socket(AF_UNIX, type, 0), "make a socket"));
}

sockaddr_un address_of(const std::string& path) {
  sockaddr_un address{AF_UNIX, {}};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  return address;
}

FileDescriptor bind_to(const fs::path& path) {
  const std::string action = "listen at " + path.string();
  fs::remove(path);

  // An address holds 107 bytes, so a longer path goes through its open folder.
  const FileDescriptor folder(
      checked(open(path.parent_path().c_str(), O_PATH | O_CLOEXEC), action));
  const bool fits = path.native().size() < sizeof(sockaddr_un::sun_path);
  const sockaddr_un address = address_of(fits ? path : folder.link() / path.filename());

  FileDescriptor socket = new_socket();
  checked(bind(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), action);
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  checked(listen(socket.get(), SOMAXCONN), action);
  return socket;
}

fs::path name_of_socket(const FileDescriptor& socket) {
  sockaddr_un address{};
  socklen_t length = sizeof address - 1;
  checked(getsockname(socket.get(), reinterpret_cast<sockaddr*>(&address), &length),
          "use systemd's socket");
  return address.sun_path;
}

std::optional<std::uint64_t> inode_at(const fs::path& path) {
  const auto status = status_of(AT_FDCWD, path.c_str());
  return status ? std::optional(status->stamp.inode) : std::nullopt;
}

}  // namespace

void make_private_folder(const fs::path& folder) {
  fs::create_directories(folder);
  fs::permissions(folder, fs::perms::owner_all);
}

bool is_listening(const fs::path& socket) {
  const FileDescriptor file(open(socket.c_str(), O_PATH | O_CLOEXEC));
  const sockaddr_un address = address_of(file.link());
  return connect(new_socket().get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) ==
         0;
}

Listener::Listener(const akin::Places& places, FileDescriptor inherited)
    : socket_(std::move(inherited)) {
  if (socket_) {
    path_ = name_of_socket(socket_);
  } else {
    // A cron job or `su` may name a runtime folder that is gone, or is someone else's. A
    // socket that answers there is systemd's, and must stay.
    const fs::path runtime = places.socket.parent_path().parent_path();
    path_ = access(runtime.c_str(), W_OK) == 0 && !is_listening(places.socket)
                ? places.socket
                : places.data / "socket";
    make_private_folder(path_.parent_path());
    socket_ = bind_to(path_);
    bound_inode_ = inode_at(path_);
  }

  const fs::path record = places.data / "socket";
  if (inode_at(record) != inode_at(path_)) {
    fs::remove(record);
    fs::create_symlink(path_, record);
  }
}

void Listener::withdraw() {
  if (std::exchange(bound_inode_, std::nullopt) == inode_at(path_)) {
    unlink(path_.c_str());
  }
}

}  // namespace akind
