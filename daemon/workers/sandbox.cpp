#include "daemon/workers/sandbox.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <initializer_list>
#include <memory>
#include <string>
#include <system_error>
#include <vector>

#include "libsig/decode/module_folder.hpp"

// Present in the address and thread sanitizers' libraries, and null without them.
extern "C" [[gnu::weak, gnu::visibility("default")]] int __sanitizer_get_ownership(const void*);

namespace akind {
namespace {

void require_success(long result, const char* action) {
  if (result < 0) {
    throw std::system_error(errno, std::generic_category(), action);
  }
}

void lower_limit(int resource, rlim_t most) {
  rlimit limit{};
  require_success(getrlimit(resource, &limit), "cannot read a decoder's limits");
  limit.rlim_cur = std::min(limit.rlim_cur, most);
  limit.rlim_max = limit.rlim_cur;
  require_success(setrlimit(resource, &limit), "cannot limit a decoder");
}

/// The folders that the loader searches, by this program's run path and LD_LIBRARY_PATH. Only those
/// named as folders of libraries are, since that variable may also have the current or the home
/// one.
std::vector<std::string> library_folders() {
  void* program = dlopen(nullptr, RTLD_LAZY);
  Dl_serinfo sizes{};
  if (dlinfo(program, RTLD_DI_SERINFOSIZE, &sizes) != 0) {
    return {};
  }
  std::vector<Dl_serinfo> room(sizes.dls_size / sizeof sizes + 1, sizes);
  if (dlinfo(program, RTLD_DI_SERINFO, room.data()) != 0) {
    return {};
  }

  std::vector<std::string> folders;
  const Dl_serpath* entry = room.front().dls_serpath;
  for (unsigned count = sizes.dls_cnt; count > 0; --count, ++entry) {
    const std::string folder = entry->dls_name;
    if (folder.starts_with('/') && (folder.ends_with("/lib") || folder.ends_with("/lib64"))) {
      folders.push_back(folder);
    }
  }
  return folders;
}

/// Leaves only what loading a codec needs to read.
void hide_files() {
  // Every right that the first version of Landlock knows. The filter covers the later ones.
  landlock_ruleset_attr handled{};
  handled.handled_access_fs = (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1;
  const long rules = syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
  if (rules < 0 && (errno == ENOSYS || errno == EOPNOTSUPP || errno == EPERM)) {
    // An older kernel, or a container that does not pass the call on.
    return;
  }
  require_success(rules, "cannot hide files from a decoder");

  const auto allow = [&](const char* path, std::uint64_t access) {
    const landlock_path_beneath_attr rule{access, open(path, O_PATH | O_CLOEXEC)};
    if (rule.parent_fd >= 0) {
      const long result =
          syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
      require_success(result, "cannot show a decoder its libraries");
      close(rule.parent_fd);
    }
  };
  for (const char* folder : {"/usr", "/lib", "/lib64", "/nix/store", "/gnu/store", "/proc/self",
                             "/sys/devices/system/cpu", sig::module_folder().c_str()}) {
    allow(folder, LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR);
  }
  for (const std::string& folder : library_folders()) {
    allow(folder.c_str(), LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR);
  }
  allow("/etc/ld.so.cache", LANDLOCK_ACCESS_FS_READ_FILE);

  require_success(syscall(SYS_landlock_restrict_self, rules, 0),
                  "cannot hide files from a decoder");
  close(static_cast<int>(rules));
}

/// A seccomp filter that refuses every call but those added to it.
class CallFilter {
 public:
  CallFilter() : context_(seccomp_init(SCMP_ACT_ERRNO(EPERM)), seccomp_release) {
    check(context_ ? 0 : -ENOMEM);
  }

  /// libseccomp passes over the names that this processor's kernel does not have.
  void allow(std::initializer_list<int> calls) {
    for (const int call : calls) {
      check(seccomp_rule_add(context_.get(), SCMP_ACT_ALLOW, call, 0));
    }
  }

  /// Allows `call` when the bits in `mask` of its `argument`, counted from 0, equal `value`.
  void allow_if(int call, unsigned argument, std::uint64_t mask, std::uint64_t value) {
    const scmp_arg_cmp condition{argument, SCMP_CMP_MASKED_EQ, mask, value};
    check(seccomp_rule_add_array(context_.get(), SCMP_ACT_ALLOW, call, 1, &condition));
  }

  /// Makes `call` look as if the kernel were too old for it, so that callers try an older one.
  void disown(int call) {
    check(seccomp_rule_add(context_.get(), SCMP_ACT_ERRNO(ENOSYS), call, 0));
  }

  void enforce() { check(seccomp_load(context_.get())); }

 private:
  static void check(int result) {
    if (result < 0) {
      throw std::system_error(-result, std::generic_category(), "cannot confine a decoder");
    }
  }

  std::unique_ptr<void, decltype(&seccomp_release)> context_;
};

constexpr std::uint64_t kIntBits = UINT32_MAX;
constexpr std::uint64_t kAllBits = UINT64_MAX;

void allow_descriptors(CallFilter& filter) {
  filter.allow({SCMP_SYS(read), SCMP_SYS(readv), SCMP_SYS(pread64), SCMP_SYS(write),
                SCMP_SYS(writev), SCMP_SYS(lseek), SCMP_SYS(_llseek), SCMP_SYS(close),
                SCMP_SYS(recvmsg), SCMP_SYS(recvfrom), SCMP_SYS(sendmsg), SCMP_SYS(poll),
                SCMP_SYS(ppoll), SCMP_SYS(pipe2), SCMP_SYS(fadvise64), SCMP_SYS(fstat),
                SCMP_SYS(fstat64)});

  // send(), which names no address.
  filter.allow_if(SCMP_SYS(sendto), 4, kAllBits, 0);

  // Not F_SETOWN, which would aim signals at another process.
  for (const int command : {F_GETFD, F_SETFD, F_GETFL}) {
    filter.allow_if(SCMP_SYS(fcntl), 1, kIntBits, command);
  }
}

void allow_loading_codecs(CallFilter& filter) {
  constexpr int kChanging = O_ACCMODE | O_CREAT | O_TRUNC | (O_TMPFILE & ~O_DIRECTORY);
  filter.allow_if(SCMP_SYS(openat), 2, kChanging, O_RDONLY);
  filter.allow_if(SCMP_SYS(open), 1, kChanging, O_RDONLY);
  filter.allow({SCMP_SYS(newfstatat), SCMP_SYS(fstatat64), SCMP_SYS(statx), SCMP_SYS(stat),
                SCMP_SYS(lstat), SCMP_SYS(access), SCMP_SYS(faccessat), SCMP_SYS(faccessat2),
                SCMP_SYS(readlink), SCMP_SYS(readlinkat), SCMP_SYS(getdents64), SCMP_SYS(getcwd)});
}

void allow_memory(CallFilter& filter) {
  // Shared mappings could write to a file, and neither they nor stacks count against the cap.
  for (const int call : {SCMP_SYS(mmap), SCMP_SYS(mmap2)}) {
    filter.allow_if(call, 3, MAP_TYPE | MAP_GROWSDOWN, MAP_PRIVATE);
  }
  filter.allow(
      {SCMP_SYS(brk), SCMP_SYS(munmap), SCMP_SYS(mremap), SCMP_SYS(mprotect), SCMP_SYS(madvise)});
}

void allow_threads(CallFilter& filter) {
  // clone3 keeps its flags in memory, where a filter cannot see them.
  filter.disown(SCMP_SYS(clone3));
  filter.allow_if(SCMP_SYS(clone), 0, CLONE_THREAD, CLONE_THREAD);
  filter.allow({SCMP_SYS(futex), SCMP_SYS(futex_time64), SCMP_SYS(set_robust_list), SCMP_SYS(rseq),
                SCMP_SYS(sched_yield), SCMP_SYS(sched_getaffinity), SCMP_SYS(nanosleep),
                SCMP_SYS(clock_nanosleep), SCMP_SYS(exit), SCMP_SYS(exit_group)});
  filter.allow_if(SCMP_SYS(prctl), 0, kIntBits, PR_SET_NAME);
}

void allow_own_affairs(CallFilter& filter) {
  filter.allow({SCMP_SYS(rt_sigaction),  SCMP_SYS(rt_sigprocmask),  SCMP_SYS(rt_sigreturn),
                SCMP_SYS(sigaltstack),   SCMP_SYS(restart_syscall), SCMP_SYS(setitimer),
                SCMP_SYS(clock_gettime), SCMP_SYS(clock_getres),    SCMP_SYS(gettimeofday),
                SCMP_SYS(times),         SCMP_SYS(getrusage),       SCMP_SYS(getrandom),
                SCMP_SYS(getpid),        SCMP_SYS(gettid),          SCMP_SYS(getuid),
                SCMP_SYS(geteuid),       SCMP_SYS(getgid),          SCMP_SYS(getegid),
                SCMP_SYS(getresuid),     SCMP_SYS(getresgid),       SCMP_SYS(uname),
                SCMP_SYS(sysinfo)});

  // abort() signals its own process. Limits may be read, but not set.
  filter.allow_if(SCMP_SYS(tgkill), 0, kIntBits, getpid());
  filter.allow_if(SCMP_SYS(prlimit64), 2, kAllBits, 0);
}

}  // namespace

void enter_sandbox() {
  // A sanitizer's shadow memory counts as terabytes.
  if (__sanitizer_get_ownership == nullptr) {
    lower_limit(RLIMIT_DATA, kMaxDecoderBytes);
  }

  // A dump would hold the user's picture. The limit alone does not stop one piped to a program.
  lower_limit(RLIMIT_CORE, 0);
  require_success(prctl(PR_SET_DUMPABLE, 0, 0, 0, 0), "cannot turn off a decoder's core dumps");
  require_success(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "cannot confine a decoder");

  // LLVM's OpenMP, which a codec may bring, aborts if it may not pin its threads to cores.
  setenv("KMP_AFFINITY", "disabled", 1);

  hide_files();

  CallFilter filter;
  allow_descriptors(filter);
  allow_loading_codecs(filter);
  allow_memory(filter);
  allow_threads(filter);
  allow_own_affairs(filter);
  filter.enforce();
}

}  // namespace akind
