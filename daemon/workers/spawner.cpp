#include "daemon/workers/spawner.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>

#include <climits>
#include <csignal>

#include "daemon/workers/passing.hpp"
#include "daemon/workers/worker.hpp"

// Present in the thread sanitizer's library, and null without it.
extern "C" [[gnu::weak, gnu::visibility("default")]] void __tsan_acquire(void*);

namespace akind {
namespace {

/// Gives the process's number, or minus the cause of a failure.
pid_t start_process(const FileDescriptor& socket, const char* priority) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, socket.get(), STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);

  sigset_t all;
  sigset_t none;
  sigfillset(&all);
  sigemptyset(&none);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);

  pid_t pid = 0;
  const std::array<const char*, 4> arguments{"akin-decoder", kWorkerArgument, priority, nullptr};
  const int cause = posix_spawn(&pid, "/proc/self/exe", &actions, &attributes,
                                const_cast<char* const*>(arguments.data()), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return cause == 0 ? pid : -cause;
}

/// Leaves the calling thread only `kept`. Before Linux 5.9 it goes on sharing them all.
void drop_other_descriptors(int kept) {
  // The handlers of signals write to descriptors.
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, nullptr);

  // The thread sanitizer would take two files with one number for a race.
  if (__tsan_acquire == nullptr && close_range(kept + 1, UINT_MAX, CLOSE_RANGE_UNSHARE) == 0 &&
      kept > 0) {
    close_range(0, kept - 1, 0);
  }
}

void start_on_request(int channel) {
  drop_other_descriptors(channel);
  for (pid_t result = 0; send(channel, &result, sizeof result, MSG_NOSIGNAL) == sizeof result;) {
    bool is_idle = false;
    const auto [socket, unused] =
        receive_with_files(channel, std::as_writable_bytes(std::span(&is_idle, 1)));
    result = socket ? start_process(socket, is_idle ? kIdleArgument : "normal") : -EMFILE;
  }
}

pid_t await_result(const FileDescriptor& channel) {
  pid_t result = -EIO;
  while (recv(channel.get(), &result, sizeof result, MSG_WAITALL) < 0 && errno == EINTR) {
  }
  return result;
}

}  // namespace

Spawner::Spawner() {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "start a decoder");
  callers_end_ = FileDescriptor(ends[0]);
  threads_end_ = FileDescriptor(ends[1]);
  thread_ = std::thread(start_on_request, ends[1]);
  await_result(callers_end_);
}

Spawner::~Spawner() {
  shutdown(callers_end_.get(), SHUT_RDWR);
  thread_.join();
}

pid_t Spawner::spawn(const FileDescriptor& socket, bool is_idle) {
  const std::scoped_lock lock(mutex_);
  const pid_t result =
      send_with_files(callers_end_.get(), std::as_bytes(std::span(&is_idle, 1)), {socket.get(), -1})
          ? await_result(callers_end_)
          : -errno;
  if (result <= 0) {
    throw std::system_error(-result, std::generic_category(), "cannot start a decoder");
  }
  return result;
}

}  // namespace akind
