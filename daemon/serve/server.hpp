#pragma once

#include <functional>
#include <memory>

#include "daemon/file_descriptor.hpp"
#include "daemon/serve/connection.hpp"

namespace akind {

/// Accepts this user's clients, and gives each a thread.
class Server {
 public:
  /// It stops on SIGTERM and SIGINT, and when the file `lock` is deleted.
  Server(FileDescriptor listener, const FileDescriptor& lock);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  /// Returns once told to stop. Conversations go on until end_conversations().
  void run(std::function<void(Connection&)> converse);

  /// Any thread may call it.
  void stop();

  /// Winds every connection down, and waits a moment for their threads. Says whether all have
  /// ended; the clients of the others are sent `farewell`.
  bool end_conversations(std::string_view farewell);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace akind
