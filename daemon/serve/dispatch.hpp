#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

#include "akin/places.hpp"
#include "daemon/serve/connection.hpp"
#include "daemon/serve/handlers.hpp"

namespace akind {

/// Answers the requests of connections, and turns whatever goes wrong with one into its error line.
class Dispatcher {
 public:
  /// `stop` asks the daemon to exit, and may be called from any thread.
  Dispatcher(const akin::Places& places, Config config, Indexer& indexer, Pool& pool,
             std::function<void()> stop);

  /// Returns when the client is done. Any number of threads may call it.
  void converse(Connection& connection);

  /// The answer to a request that is given up because the daemon is exiting.
  std::string stopping_line() const;

 private:
  std::string answer(std::string_view line, bool is_first, Connection& connection, Caller& caller);
  bool is_superseded() const;

  const akin::Places& places_;
  const Config config_;
  Indexer& indexer_;
  Pool& pool_;
  std::function<void()> stop_;
  FileDescriptor program_;
  std::string program_path_;
  std::int64_t build_;
  /// Whether it ends so that another daemon can take its place.
  std::atomic<bool> is_replaced_ = false;
};

}  // namespace akind
