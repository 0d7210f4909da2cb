#include "daemon/workers/worker_main.hpp"

#include <malloc.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/time.h>

#include <cstring>

#include "daemon/priority.hpp"
#include "daemon/workers/perform.hpp"
#include "daemon/workers/sandbox.hpp"
#include "daemon/workers/worker.hpp"

namespace akind {
namespace {

// Enough for a phone's photo in a format that is decoded whole, in the largest blocks that glibc
// will keep.
constexpr int kKeptHeapBytes = 128 << 20;
constexpr int kKeptBlockBytes = 32 << 20;

/// Gives no descriptor once the daemon has closed its end.
std::array<FileDescriptor, 2> receive_job(Job& job) {
  iovec data{&job, sizeof job};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(JobFiles))> control{};
  msghdr message{nullptr, 0, &data, 1, control.data(), control.size(), 0};
  JobFiles files = {-1, -1};
  if (recvmsg(STDIN_FILENO, &message, MSG_WAITALL) == sizeof job && message.msg_controllen > 0) {
    const cmsghdr* rights = CMSG_FIRSTHDR(&message);
    std::memcpy(files.data(), CMSG_DATA(rights), rights->cmsg_len - CMSG_LEN(0));
  }
  return {FileDescriptor(files[0]), FileDescriptor(files[1])};
}

bool send_reply(Reply reply) {
  std::string bytes = reply ? std::move(*reply) : reply.error().reason.substr(0, kMaxReasonBytes);
  bytes.insert(0, bytes_of(ReplyStart{static_cast<std::uint32_t>(bytes.size()),
                                      reply ? Fault::kNone : reply.error().fault}));
  for (std::size_t sent = 0; sent < bytes.size();) {
    iovec rest{bytes.data() + sent, bytes.size() - sent};
    const msghdr message{nullptr, 0, &rest, 1, nullptr, 0, 0};
    const ssize_t length = sendmsg(STDIN_FILENO, &message, MSG_NOSIGNAL);
    if (length < 0) {
      return false;
    }
    sent += length;
  }
  return true;
}

/// Gives the exit status.
int answer_jobs(std::string_view priority, const Attributes& attributes) {
  prctl(PR_SET_NAME, "akin-decoder");

  // By default, each picture's buffers would go back to the kernel and be faulted in again.
  mallopt(M_MMAP_THRESHOLD, kKeptBlockBytes);
  mallopt(M_TRIM_THRESHOLD, kKeptHeapBytes);
  if (priority == kIdleArgument) {
    run_when_idle();
  }
  try {
    enter_sandbox();
  } catch (const std::exception& error) {
    send_reply(tl::unexpected(Failure{Fault::kCrashed, error.what()}));
    return 1;
  }

  for (Reply reply; send_reply(std::move(reply));) {
    Job job;
    const auto [file, second] = receive_job(job);
    if (!file) {
      break;
    }

    // Processor time, since at idle priority an honest job may take any time by the clock.
    const itimerval limit{{}, {kMaxDecodeTime.count(), 0}};
    setitimer(ITIMER_PROF, &limit, nullptr);
    reply = perform(job, {file.get(), second.get()}, attributes);
  }
  return 0;
}

}  // namespace

void run_if_worker(std::span<char*> arguments, const Attributes& (*attributes)()) {
  if (arguments.size() == 3 && std::string_view(arguments[1]) == kWorkerArgument) {
    // The sandbox would refuse some of what exit handlers do.
    std::_Exit(answer_jobs(arguments[2], attributes()));
  }
}

}  // namespace akind
