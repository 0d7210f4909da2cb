#pragma once

#include <system_error>
#include <thread>
#include <utility>

namespace akind {

/// Runs `task` in a thread that nobody joins, since a file system may hold it for ever. The task
/// must own all that it uses.
template <typename Task>
void start_detached(Task task) {
  try {
    std::thread(std::move(task)).detach();
  } catch (const std::system_error& error) {
    throw std::system_error(error.code(), "cannot start a thread");
  }
}

}  // namespace akind
