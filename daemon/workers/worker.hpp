#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>

#include "daemon/clock.hpp"
#include "daemon/file_descriptor.hpp"
#include "daemon/workers/jobs.hpp"
#include "daemon/workers/spawner.hpp"

namespace akind {

/// The processor time that one file may take: several times what 500 megapixels need.
inline constexpr std::chrono::seconds kMaxDecodeTime{60};

/// A worker that has work and uses no processor time for this long is taken to hang.
inline constexpr std::chrono::seconds kMaxStandstill{20};

/// How often a file is tried before it is blamed for the ends of its workers. They may have been
/// killed by someone else, or for want of memory.
inline constexpr int kMaxAttempts = 8;

/// How often a silent worker is looked at for that.
inline constexpr std::chrono::milliseconds kProbeInterval{1000};

/// Someone is waiting for an interactive worker; an idle one has only the time that nothing else
/// wants. Those that run the network are kept apart, as it takes time and memory to set up.
enum class Priority : std::uint8_t { kInteractive, kIdle, kInteractiveNetwork, kIdleNetwork };

constexpr bool is_idle(Priority priority) {
  return priority == Priority::kIdle || priority == Priority::kIdleNetwork;
}

constexpr bool runs_network(Priority priority) {
  return priority == Priority::kInteractiveNetwork || priority == Priority::kIdleNetwork;
}

/// What to say of a file whose worker has sent what it should not.
Failure nonsense();

inline constexpr const char* kWorkerArgument = "--worker";
inline constexpr const char* kIdleArgument = "idle";

/// How a worker came to end.
struct Ending {
  /// What to say of the file that it was reading, should that be to blame.
  Failure verdict;
  /// How many of kMaxAttempts that file has used up by this; 0 if the process could not start.
  int attempts = 0;
  bool is_standstill = false;
};

/// The daemon's handle on one sandboxed process, which does its jobs in order. Nothing that the
/// process sends is trusted.
class Worker {
 public:
  /// Runs this very program again, so that an upgrade cannot mix two extractors.
  Worker(Spawner& spawner, Priority priority);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  Priority priority() const { return priority_; }

  /// Readable when receive() has news.
  int descriptor() const { return socket_.get(); }

  void send(const Job& job, JobFiles files);

  /// The oldest job's reply, if it is there. Never blocks. Call it now and then while there are
  /// jobs, so that a standstill is noticed.
  std::optional<Reply> receive();

  /// Set once receive() has found that no more replies will come.
  const std::optional<Ending>& ending() const { return ending_; }

 private:
  std::optional<Reply> take_reply();
  bool stands_still();
  /// Ends the process without waiting, since it cannot end within some calls to a dead share.
  void abandon();
  int reap();
  void end_by_itself();
  void end(Failure verdict, int attempts);

  Priority priority_;
  pid_t pid_ = 0;
  FileDescriptor socket_;
  std::string inbox_;
  std::size_t jobs_ = 0;
  bool is_ready_ = false;
  std::optional<Ending> ending_;
  Clock::time_point last_sign_of_life_;
  Clock::time_point last_probed_;
  std::int64_t processor_time_ = 0;
};

}  // namespace akind
