#pragma once

#include <atomic>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "daemon/file_descriptor.hpp"
#include "daemon/watch/backlog.hpp"

namespace akind {

/// One client's socket, in lines. It blocks, so each has a thread of its own and a slow client
/// holds up only itself.
class Connection {
 public:
  explicit Connection(FileDescriptor socket) : socket_(std::move(socket)) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { drop_input(input_.size()); }

  bool is_from_this_user() const;

  /// The next line that is not blank, valid until the next call; nothing once the client has
  /// ended its input. Throws akin::Error for a line that is too long, and skips the rest of it.
  std::optional<std::string_view> read_line();

  /// Throws HungUp.
  void write(std::string_view text);

  // Any thread may call the rest.

  /// Since when it has been waiting for the client, or else the end of time.
  Clock::time_point blocked_since() const { return blocked_since_; }
  /// Makes every read and write end at once.
  void interrupt();
  /// Sends a line if that can be done at once, for a request whose thread is stuck.
  void say_farewell(std::string_view line);
  /// Takes no more requests. One under way may still be answered, or throws Stopping if it is slow.
  void wind_down();
  bool is_winding_down() const { return is_winding_down_; }

  /// Leaves the socket open until the process exits, which is how a client learns that it has.
  void keep_open() { keeps_open_ = true; }
  bool keeps_open() const { return keeps_open_; }

 private:
  bool receive();
  void drop_input(std::size_t bytes);

  FileDescriptor socket_;
  std::string input_;
  /// How much of the input was given out as the last line.
  std::size_t given_ = 0;
  bool is_skipping_ = false;
  std::atomic<bool> is_winding_down_ = false;
  std::atomic<bool> keeps_open_ = false;
  std::atomic<Clock::time_point> blocked_since_ = Clock::now();
};

}  // namespace akind
