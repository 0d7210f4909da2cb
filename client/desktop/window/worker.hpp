#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <thread>

#include "akin/client.hpp"

namespace akin::window {

/// A thread that talks to the daemon, so that the main thread never waits for it. Destroying a
/// Worker cancels its request, and drops whatever it has posted that has not run yet.
class Worker {
 public:
  using Job = std::function<void(Worker&)>;
  using OnError = std::function<void(const std::string& reason)>;

  Worker();
  ~Worker();

  /// Jobs run in turn. What one throws goes to `on_error`, on the main thread.
  void run(Job job, OnError on_error);

  // For jobs.

  Client& client() { return client_; }
  /// For requests made from the callbacks of one on client().
  Client& second_client() { return second_client_; }
  /// For work that is no request. It is told to stop when the Worker goes.
  std::stop_token stop_token() const { return stop_.get_token(); }
  /// Runs a function on the main thread.
  void post(std::function<void()> function);

 private:
  void work();

  Client client_;
  Client second_client_;
  std::stop_source stop_;
  /// Read and written on the main thread only.
  std::shared_ptr<bool> is_wanted_ = std::make_shared<bool>(true);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::pair<Job, OnError>> jobs_;
  bool is_ending_ = false;
  std::thread thread_;
};

}  // namespace akin::window
