#include "daemon/workers/passing.hpp"

#include <sys/socket.h>

#include <cstring>

namespace akind {

bool send_with_files(int socket, std::span<const std::byte> message, std::array<int, 2> files) {
  iovec data{const_cast<std::byte*>(message.data()), message.size()};
  const std::size_t bytes = sizeof(int) * (files[1] < 0 ? 1 : 2);
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof files)> control{};
  const msghdr header{nullptr, 0, &data, 1, control.data(), CMSG_SPACE(bytes), 0};
  cmsghdr* rights = CMSG_FIRSTHDR(&header);
  rights->cmsg_len = CMSG_LEN(bytes);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(rights), files.data(), bytes);
  return sendmsg(socket, &header, MSG_NOSIGNAL | MSG_DONTWAIT) == std::ssize(message);
}

std::array<FileDescriptor, 2> receive_with_files(int socket, std::span<std::byte> message) {
  std::array<int, 2> files = {-1, -1};
  iovec data{message.data(), message.size()};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof files)> control{};
  msghdr header{nullptr, 0, &data, 1, control.data(), control.size(), 0};
  if (recvmsg(socket, &header, MSG_WAITALL | MSG_CMSG_CLOEXEC) == std::ssize(message) &&
      header.msg_controllen > 0) {
    const cmsghdr* rights = CMSG_FIRSTHDR(&header);
    std::memcpy(files.data(), CMSG_DATA(rights), rights->cmsg_len - CMSG_LEN(0));
  }
  return {FileDescriptor(files[0]), FileDescriptor(files[1])};
}

}  // namespace akind
