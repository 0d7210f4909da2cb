#include "daemon/serve/instance_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <thread>

#include "daemon/serve/listener.hpp"

namespace akind {
namespace {

using namespace std::chrono_literals;

// A daemon listens right after it has the lock, and lets go soon after it has stopped listening.
// One that stays unreachable has lost its socket, as when the runtime folder goes at logout.
constexpr auto kUnreachableTime = 3s;
constexpr auto kLockPatience = 60s;
constexpr auto kLockRetry = 2ms;

void ask_holder_to_stop(const FileDescriptor& lock) {
  pid_t holder = 0;
  std::string name;
  std::ifstream(lock.link()) >> holder;
  // The number means another process if the holder is on another host, or in another container.
  std::ifstream("/proc/" + std::to_string(holder) + "/comm") >> name;
  if (holder > 0 && holder != getpid() && name == "akind") {
    kill(holder, SIGTERM);
  }
}

}  // namespace

FileDescriptor lock_instance(const std::filesystem::path& data, Rival rival) {
  const std::string path = data / "lock";
  FileDescriptor lock(
      checked(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600), "open " + path));

  const auto start = std::chrono::steady_clock::now();
  bool has_asked = false;
  while (flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
    checked(errno == EWOULDBLOCK ? 0 : -1, "lock " + path);
    const auto waited = std::chrono::steady_clock::now() - start;
    if (rival == Rival::kYield && is_listening(data / "socket")) {
      return {};
    }
    if ((rival == Rival::kReplace || waited > kUnreachableTime) &&
        !std::exchange(has_asked, true)) {
      ask_holder_to_stop(lock);
    }
    if (waited > kLockPatience) {
      throw std::runtime_error("another akind, which does not answer, holds " + path);
    }
    std::this_thread::sleep_for(kLockRetry);
  }

  // Padded, so that it covers the last number. On a full disk the daemon does without.
  const std::string pid = (std::to_string(getpid()) + std::string(10, ' ')).substr(0, 10) + '\n';
  std::ignore = pwrite(lock.get(), pid.data(), pid.size(), 0);
  return lock;
}

}  // namespace akind
