#include "client/desktop/window/worker.hpp"

#include "client/desktop/window/gtk.hpp"

namespace akin::window {

Worker::Worker() : thread_(&Worker::work, this) {}

Worker::~Worker() {
  *is_wanted_ = false;
  stop_.request_stop();
  client_.cancel();
  second_client_.cancel();
  {
    const std::lock_guard lock(mutex_);
    is_ending_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

void Worker::run(Job job, OnError on_error) {
  const std::lock_guard lock(mutex_);
  jobs_.emplace_back(std::move(job), std::move(on_error));
  changed_.notify_one();
}

void Worker::post(std::function<void()> function) {
  on_main_thread([is_wanted = is_wanted_, function = std::move(function)] {
    if (*is_wanted) {
      function();
    }
  });
}

void Worker::work() {
  while (true) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return is_ending_ || !jobs_.empty(); });
    if (is_ending_) {
      return;
    }
    const auto next = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();

    try {
      next.first(*this);
    } catch (const std::exception& error) {
      post([on_error = next.second, reason = std::string(error.what())] { on_error(reason); });
    }
  }
}

}  // namespace akin::window
