#include "daemon/workers/sandbox.hpp"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "tests/unit/catch.hpp"
#include "tests/unit/daemon/scratch_folder.hpp"
#include "tests/unit/decode/drawn_files.hpp"

namespace {

/// Makes a system call, and returns a negative number if that fails.
using Call = std::function<long()>;

/// The errno of `call` in a child process, or 0. Minus the signal if one ends the child.
int outcome_in_child(const Call& call, bool is_confined) {
  const pid_t child = fork();
  if (child == 0) {
    std::signal(SIGABRT, SIG_DFL);
    if (is_confined) {
      akind::enter_sandbox();
    }
    _exit(call() < 0 ? errno : 0);
  }

  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

/// Shows that the sandbox, and nothing else, is what refuses.
void check_refused(const char* name, const Call& call, int error = EPERM) {
  CAPTURE(name);
  CHECK(outcome_in_child(call, true) == error);
  CHECK(outcome_in_child(call, false) == 0);
}

long map_result(const void* address) {
  return address == MAP_FAILED ? -1 : 0;
}

}  // namespace

TEST_CASE("A decoder cannot make a socket") {
  check_refused("IPv4", [] { return socket(AF_INET, SOCK_STREAM, 0); });
  check_refused("Unix", [] { return socket(AF_UNIX, SOCK_DGRAM, 0); });
  check_refused("pair", [] {
    std::array<int, 2> ends{};
    return socketpair(AF_UNIX, SOCK_DGRAM, 0, ends.data());
  });
}

TEST_CASE("A decoder cannot make or change a file") {
  const akind::ScratchFolder folder;
  const std::string old_file = folder / "old";
  const std::string new_file = folder / "new";
  std::ofstream(old_file) << "picture";
  const char* path = old_file.c_str();
  const int descriptor = open(path, O_RDWR | O_CLOEXEC);

  check_refused("write", [&] { return open(path, O_WRONLY); });
  check_refused("update", [&] { return open(path, O_RDWR); });
  check_refused(
      "map", [&] { return map_result(mmap(nullptr, 1, PROT_WRITE, MAP_SHARED, descriptor, 0)); });
  check_refused("empty", [&] { return open(path, O_RDONLY | O_TRUNC); });
  check_refused("truncate", [&] { return truncate(path, 1); });
  check_refused("chmod", [&] { return fchmod(descriptor, 0644); });
  check_refused("touch", [&] { return futimens(descriptor, nullptr); });
  check_refused("create", [&] { return open(new_file.c_str(), O_RDONLY | O_CREAT, 0600); });
  check_refused("rename", [&] { return rename(new_file.c_str(), path); });
  check_refused("unlink", [&] { return unlink(path); });
  check_refused("symlink", [&] { return symlink("elsewhere", path); });
  check_refused("mkdir", [&] { return mkdir(new_file.c_str(), 0700); });
  close(descriptor);
}

TEST_CASE("A decoder cannot open the user's files") {
  if (syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION) < 0) {
    WARN("Skipped: this kernel has no Landlock");
    return;
  }
  const akind::ScratchFolder folder;
  const std::string file = folder / "diary";
  std::ofstream(file) << "private";
  check_refused(
      "read", [&] { return open(file.c_str(), O_RDONLY); }, EACCES);
  check_refused(
      "list", [&] { return open(folder.path().c_str(), O_RDONLY); }, EACCES);
}

TEST_CASE("A decoder cannot start a program or reach another process") {
  const pid_t parent = getpid();
  const int file = drawn::open_bytes({});
  check_refused("exec", [] { return execl("/bin/true", "true", nullptr); });
  check_refused("fork", [] { return fork(); });
  check_refused("kill", [&] { return kill(parent, 0); });
  check_refused("tgkill", [&] { return tgkill(parent, parent, 0); });
  check_refused("signal by descriptor", [&] { return fcntl(file, F_SETOWN, parent); });
  check_refused("trace", [] { return ptrace(PTRACE_TRACEME, 0, nullptr, nullptr); });
  check_refused("read memory",
                [] { return process_vm_readv(getpid(), nullptr, 0, nullptr, 0, 0); });
  close(file);
}

TEST_CASE("A decoder cannot swell, nor lift its limits") {
  check_refused("core dumps", [] { return prctl(PR_SET_DUMPABLE, 1, 0, 0, 0); });
  check_refused("limits", [] {
    rlimit limit{};
    getrlimit(RLIMIT_CORE, &limit);
    return setrlimit(RLIMIT_CORE, &limit);
  });

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
  const auto allocating = [](std::size_t bytes, int flags) {
    return [=] {
      return map_result(
          mmap(nullptr, bytes, PROT_WRITE, flags | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
    };
  };
  check_refused("private", allocating(akind::kMaxDecoderBytes, MAP_PRIVATE), ENOMEM);
  check_refused("shared", allocating(akind::kMaxDecoderBytes, MAP_SHARED));
  CHECK(outcome_in_child(allocating(akind::kMaxDecoderBytes * 0.8, MAP_PRIVATE), true) == 0);
#endif
}

TEST_CASE("A decoder can decode, on any thread, load a module, and abort") {
  const sig::Picture picture = drawn::scene({64, 48});
  const int jpeg = drawn::open_bytes(drawn::jpeg(picture.size, picture.rgb));
  const int gif = drawn::open_bytes(
      drawn::Bytes{'G', 'I', 'F', '8', '9', 'a', 1, 0, 1, 0, 0x80, 0, 0, 9,    9, 9, 0,  0,
                   0,   ',', 0,   0,   0,   0,   1, 0, 1, 0, 0,    2, 2, 0x44, 1, 0, ';'});

  const Call decode_both = [&] {
    bool is_decoded = false;
    std::thread([&] { is_decoded = sig::decode(jpeg) && sig::decode(gif); }).join();
    errno = EIO;
    return is_decoded ? 0 : -1;
  };
  CHECK(outcome_in_child(decode_both, true) == 0);
  CHECK(outcome_in_child([]() -> long { std::abort(); }, true) == -SIGABRT);
  close(jpeg);
  close(gif);
}
