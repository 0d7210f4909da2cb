#pragma once

#include <sys/types.h>

#include <mutex>
#include <thread>

#include "daemon/file_descriptor.hpp"

namespace akind {

/// Starts worker processes, from a thread that has a table of descriptors to itself. A new process
/// must close its copy of each descriptor, and for one on a dead FUSE share that never ends.
class Spawner {
 public:
  /// To be made before any picture is opened.
  Spawner();
  Spawner(const Spawner&) = delete;
  Spawner& operator=(const Spawner&) = delete;
  ~Spawner();

  /// Runs this very program again, with `socket` as its input and nothing else of the daemon's.
  /// Throws if that fails. Any thread may call it.
  pid_t spawn(const FileDescriptor& socket, bool is_idle);

 private:
  std::mutex mutex_;
  FileDescriptor callers_end_;
  FileDescriptor threads_end_;
  std::thread thread_;
};

}  // namespace akind
