#include "daemon/workers/worker_main.hpp"

#include <malloc.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/time.h>

#include <utility>

#include "daemon/priority.hpp"
#include "daemon/workers/passing.hpp"
#include "daemon/workers/perform.hpp"
#include "daemon/workers/sandbox.hpp"
#include "daemon/workers/worker.hpp"

namespace akind {
namespace {

// Enough for a phone's photo in a format that is decoded whole, in the largest blocks that glibc
// will keep.
constexpr int kKeptHeapBytes = 128 << 20;
constexpr int kKeptBlockBytes = 32 << 20;

bool send_reply(const Reply& reply) {
  std::string_view body = reply ? std::string_view(*reply)
                                : std::string_view(reply.error().reason).substr(0, kMaxReasonBytes);
  const ReplyStart start{static_cast<std::uint32_t>(body.size()),
                         reply ? Fault::kNone : reply.error().fault};
  for (std::string_view head = bytes_of(start); !head.empty() || !body.empty();) {
    std::array parts{iovec{const_cast<char*>(head.data()), head.size()},
                     iovec{const_cast<char*>(body.data()), body.size()}};
    const msghdr message{nullptr, 0, parts.data(), parts.size(), nullptr, 0, 0};
    const ssize_t length = sendmsg(STDIN_FILENO, &message, MSG_NOSIGNAL);
    if (length < 0) {
      return false;
    }
    const std::size_t of_head = std::min<std::size_t>(length, head.size());
    head.remove_prefix(of_head);
    body.remove_prefix(length - of_head);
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

  for (Reply reply; send_reply(std::exchange(reply, {}));) {
    Job job;
    const auto [file, second] =
        receive_with_files(STDIN_FILENO, std::as_writable_bytes(std::span(&job, 1)));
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
