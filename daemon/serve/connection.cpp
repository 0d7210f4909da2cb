#include "daemon/serve/connection.hpp"

#include <fmt/format.h>
#include <sys/socket.h>

#include <array>

#include "akin/protocol.hpp"
#include "daemon/serve/caller.hpp"

namespace akind {
namespace {

constexpr std::size_t kReadBytes = 64 << 10;

// All clients together may have this much of long requests in memory. Short ones always get in.
constexpr std::size_t kMostBuffered = 2 * akin::kMaxRequestBytes;
constexpr std::size_t kShortRequest = 1 << 20;

std::atomic<std::size_t> buffered;

}  // namespace

bool Connection::is_from_this_user() const {
  ucred peer{};
  socklen_t length = sizeof peer;
  return getsockopt(socket_.get(), SOL_SOCKET, SO_PEERCRED, &peer, &length) == 0 &&
         peer.uid == geteuid();
}

std::optional<std::string_view> Connection::read_line() {
  drop_input(std::exchange(given_, 0));
  for (std::size_t searched = 0;;) {
    const std::size_t end = input_.find('\n', searched);
    searched = input_.size();
    const std::size_t length = std::min(end, input_.size());
    const bool too_long = length > akin::kMaxRequestBytes;
    if (!is_skipping_ && (too_long || (length > kShortRequest && buffered > kMostBuffered))) {
      is_skipping_ = true;
      drop_input(length);
      if (too_long) {
        throw akin::Error(akin::ErrorCode::kTooLarge, fmt::format("a request may be {} MiB at most",
                                                                  akin::kMaxRequestBytes >> 20));
      }
      throw akin::Error(akin::ErrorCode::kBusy,
                        "other clients are sending large requests; try again");
    }

    if (end != std::string::npos) {
      if (!std::exchange(is_skipping_, false) && input_.find_first_not_of(" \t\r") < end) {
        given_ = end + 1;
        return std::string_view(input_).substr(0, end);
      }
      drop_input(end + 1);
      searched = 0;
      continue;
    }
    if (is_skipping_) {
      drop_input(std::exchange(searched, 0));
    }
    if (!receive()) {
      return std::nullopt;
    }
  }
}

bool Connection::receive() {
  std::array<char, kReadBytes> buffer;
  ssize_t length = -1;
  blocked_since_ = std::min(blocked_since_.load(), Clock::now());
  do {
    length = recv(socket_.get(), buffer.data(), buffer.size(), 0);
  } while (length < 0 && errno == EINTR);

  // A last line need not end in a newline.
  if (length == 0 && !input_.empty()) {
    buffer[length++] = '\n';
  }
  if (length <= 0) {
    return false;
  }
  const std::string_view received(buffer.data(), length);
  input_ += received;
  buffered += received.size();

  // A client that trickles bytes and never ends a line still counts as silent.
  if (received.find('\n') != std::string_view::npos) {
    blocked_since_ = Clock::time_point::max();
  }
  return true;
}

void Connection::drop_input(std::size_t bytes) {
  input_.erase(0, bytes);
  buffered -= bytes;
  if (bytes > kShortRequest) {
    input_.shrink_to_fit();
  }
}

void Connection::write(std::string_view text) {
  blocked_since_ = Clock::now();
  while (!text.empty()) {
    const ssize_t length = send(socket_.get(), text.data(), text.size(), MSG_NOSIGNAL);
    if (length < 0 && errno != EINTR) {
      throw HungUp();
    }
    text.remove_prefix(std::max<ssize_t>(length, 0));
  }
  blocked_since_ = Clock::time_point::max();
}

void Connection::say_farewell(std::string_view line) {
  send(socket_.get(), line.data(), line.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
}

void Connection::wind_down() {
  is_winding_down_ = true;
  shutdown(socket_.get(), SHUT_RD);
}

void Connection::interrupt() {
  shutdown(socket_.get(), SHUT_RDWR);
}

}  // namespace akind
