#pragma once

#include <cstdint>
#include <mutex>
#include <stdexcept>
#include <string>
#include <string_view>

#include "client/protocol/wire.hpp"
#include "daemon/watch/backlog.hpp"

namespace akind {

class Connection;

/// The client has closed its connection, so its request is given up.
class HungUp : public std::runtime_error {
 public:
  HungUp() : std::runtime_error("the client hung up") {}
};

/// The client of one request, as its handler sees it. Any thread may call it.
class Caller {
 public:
  explicit Caller(Connection& connection) : connection_(connection) {}

  /// Throws HungUp or Stopping when the request should be given up. It is cheap, and sends a line
  /// only a few times a second, so long work should call it often.
  void progress(std::string_view stage, std::uint64_t done, std::uint64_t total);

  template <typename Item>
  void item(const Item& item) {
    queue(akin::wire::item_line(item));
  }

  /// Sends the last line of the answer.
  void finish(const std::string& line);

 private:
  void queue(const std::string& line);

  Connection& connection_;
  std::mutex mutex_;
  std::string unsent_;
  Clock::time_point last_progress_ = Clock::now();
};

}  // namespace akind
