#include "daemon/workers/worker.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>

namespace akind {
namespace {

// Room for the largest preview or pyramid.
constexpr std::uint32_t kMaxReplyBytes = 24 << 20;

/// Starts the program with `socket` as its input, and with nothing else of the daemon's.
pid_t spawn(const FileDescriptor& socket, const char* priority) {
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
  if (cause != 0) {
    throw std::system_error(cause, std::generic_category(), "cannot start a decoder");
  }
  return pid;
}

}  // namespace

Failure nonsense() {
  return {Fault::kCrashed, "made its decoder talk nonsense"};
}

Worker::Worker(Priority priority) : priority_(priority) {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "start a decoder");
  socket_ = FileDescriptor(ends[0]);
  pid_ = spawn(FileDescriptor(ends[1]), is_idle(priority) ? kIdleArgument : "normal");
}

Worker::~Worker() {
  reap();
}

void Worker::send(const Job& job, JobFiles files) {
  if (jobs_++ == 0) {
    last_sign_of_life_ = Clock::now();
  }

  iovec data{const_cast<Job*>(&job), sizeof job};
  const std::size_t bytes = sizeof(int) * (files[1] < 0 ? 1 : 2);
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof files)> control{};
  const msghdr message{nullptr, 0, &data, 1, control.data(), CMSG_SPACE(bytes), 0};
  cmsghdr* rights = CMSG_FIRSTHDR(&message);
  rights->cmsg_len = CMSG_LEN(bytes);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(rights), files.data(), bytes);

  if (sendmsg(socket_.get(), &message, MSG_NOSIGNAL | MSG_DONTWAIT) != sizeof job) {
    // The process has ended or now will; receive() reports that after its last reply.
    shutdown(socket_.get(), SHUT_WR);
  }
}

std::optional<Reply> Worker::receive() {
  while (!ending_ && jobs_ > 0) {
    if (auto reply = take_reply(); reply || ending_) {
      return reply;
    }

    std::array<char, 64 << 10> buffer;
    const ssize_t length = recv(socket_.get(), buffer.data(), buffer.size(), MSG_DONTWAIT);
    if (length > 0) {
      inbox_.append(buffer.data(), length);
      last_sign_of_life_ = Clock::now();
    } else if (length == 0 || errno != EAGAIN) {
      end_by_itself();
    } else if (stands_still()) {
      end({Fault::kTooSlow, "made its decoder hang"}, kMaxAttempts / 2);
    } else {
      break;
    }
  }
  return std::nullopt;
}

std::optional<Reply> Worker::take_reply() {
  for (; inbox_.size() >= sizeof(ReplyStart); is_ready_ = true) {
    ByteReader rest(inbox_);
    const auto [length, fault, spare] = rest.take<ReplyStart>();
    if (fault > Fault::kNoNetwork || (is_ready_ && jobs_ == 0) ||
        length > (fault == Fault::kNone ? kMaxReplyBytes : kMaxReasonBytes)) {
      end(nonsense(), kMaxAttempts);
      break;
    }
    if (rest.rest().size() < length) {
      break;
    }
    std::string body(rest.take(length));
    inbox_.erase(0, sizeof(ReplyStart) + length);

    if (is_ready_) {
      --jobs_;
      return fault == Fault::kNone ? Reply(std::move(body))
                                   : tl::unexpected(Failure{fault, std::move(body)});
    }
    if (fault != Fault::kNone) {
      end({fault, std::move(body)}, 0);
      break;
    }
  }
  return std::nullopt;
}

bool Worker::stands_still() {
  const auto now = Clock::now();
  if (jobs_ == 0 || now < std::max(last_probed_, last_sign_of_life_) + kProbeInterval) {
    return false;
  }
  last_probed_ = now;

  clockid_t clock = 0;
  timespec used{};
  if (clock_getcpuclockid(pid_, &clock) == 0 && clock_gettime(clock, &used) == 0) {
    const std::int64_t nanoseconds = used.tv_sec * 1'000'000'000 + used.tv_nsec;
    if (std::exchange(processor_time_, nanoseconds) != nanoseconds) {
      last_sign_of_life_ = now;
    }
  }
  return now - last_sign_of_life_ > kMaxStandstill;
}

int Worker::reap() {
  int status = 0;
  if (pid_ != 0) {
    kill(pid_, SIGKILL);
    while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
    }
    pid_ = 0;
  }
  return status;
}

void Worker::end_by_itself() {
  // The socket closes only as the process exits, so the status is its own and not reap()'s kill.
  const int status = reap();
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  if (signal == SIGPROF) {
    const auto reason = fmt::format("took more than {} seconds to decode", kMaxDecodeTime.count());
    end({Fault::kTooSlow, reason}, kMaxAttempts);
    return;
  }

  const bool from_outside =
      signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP;
  const std::string how =
      signal != 0 ? strsignal(signal) : fmt::format("exit status {}", WEXITSTATUS(status));
  if (is_ready_) {
    end({Fault::kCrashed, fmt::format("ended its decoder ({})", how)},
        from_outside ? 1 : kMaxAttempts / 2);
  } else {
    end({Fault::kCrashed, how}, from_outside ? 1 : 0);
  }
}

void Worker::end(Failure verdict, int attempts) {
  reap();
  ending_ = Ending{std::move(verdict), attempts};
}

}  // namespace akind
