#include "daemon/workers/worker.hpp"

#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>

#include "daemon/watch/detached.hpp"
#include "daemon/workers/passing.hpp"

namespace akind {
namespace {

// Room for the largest preview or pyramid.
constexpr std::uint32_t kMaxReplyBytes = 24 << 20;
constexpr std::size_t kReadBytes = 64 << 10;

}  // namespace

Failure nonsense() {
  return {Fault::kCrashed, "made its decoder talk nonsense"};
}

Worker::Worker(Spawner& spawner, Priority priority) : priority_(priority) {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "start a decoder");
  socket_ = FileDescriptor(ends[0]);
  pid_ = spawner.spawn(FileDescriptor(ends[1]), is_idle(priority));
}

Worker::~Worker() {
  if (jobs_ > 0) {
    abandon();
  }
  reap();
}

void Worker::send(const Job& job, JobFiles files) {
  if (jobs_++ == 0) {
    last_sign_of_life_ = Clock::now();
  }

  if (!send_with_files(socket_.get(), std::as_bytes(std::span(&job, 1)), files)) {
    // The process has ended or now will; receive() reports that after its last reply.
    shutdown(socket_.get(), SHUT_WR);
  }
}

std::optional<Reply> Worker::receive() {
  while (!ending_ && jobs_ > 0) {
    if (auto reply = take_reply(); reply || ending_) {
      return reply;
    }

    std::array<char, kReadBytes> buffer;
    const ssize_t length = recv(socket_.get(), buffer.data(), buffer.size(), MSG_DONTWAIT);
    if (length > 0) {
      inbox_.append(buffer.data(), length);
      last_sign_of_life_ = Clock::now();
    } else if (length == 0 || errno != EAGAIN) {
      end_by_itself();
    } else if (stands_still()) {
      abandon();
      ending_ = Ending{{Fault::kTooSlow, "made its decoder hang"}, kMaxAttempts / 2, true};
    } else {
      break;
    }
  }
  return std::nullopt;
}

std::optional<Reply> Worker::take_reply() {
  for (; inbox_.size() >= sizeof(ReplyStart); is_ready_ = true) {
    const auto [length, fault, spare] = ByteReader(inbox_).take<ReplyStart>();
    if (fault > Fault::kNoNetwork || (is_ready_ && jobs_ == 0) ||
        length > (fault == Fault::kNone ? kMaxReplyBytes : kMaxReasonBytes)) {
      end(nonsense(), kMaxAttempts);
      break;
    }
    const std::size_t size = sizeof(ReplyStart) + length;
    if (inbox_.size() < size) {
      // Growing by steps would copy a reply of megabytes, and fault its pages in, again and again.
      inbox_.reserve(size + kReadBytes);
      break;
    }
    std::string body = std::exchange(inbox_, inbox_.substr(size));
    body.resize(size);
    body.erase(0, sizeof(ReplyStart));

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

void Worker::abandon() {
  if (pid_ == 0) {
    return;
  }
  kill(pid_, SIGKILL);
  try {
    start_detached([pid = pid_] { waitpid(pid, nullptr, 0); });
    pid_ = 0;
  } catch (const std::exception&) {
    reap();
  }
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
