#include <fcntl.h>
#include <fmt/format.h>
#include <malloc.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>

#include <clocale>
#include <csignal>
#include <cstdlib>

#include "akin/places.hpp"
#include "daemon/serve/dispatch.hpp"
#include "daemon/serve/instance_lock.hpp"
#include "daemon/serve/listener.hpp"
#include "daemon/serve/server.hpp"
#include "daemon/workers/worker_main.hpp"

namespace akind {
namespace {

constexpr int kFailure = 2;

constexpr const char* kUsage = R"(Usage: akind [--detach | --version]

The daemon behind akin. Any akin command starts it, so there is seldom a need to.

  --detach   return once a daemon is listening, and leave it running
)";

/// Carries on in a process of its own session. The first one exits when the second calls
/// report_ready(), with its status if it ends before that.
FileDescriptor detach() {
  closefrom(STDERR_FILENO + 1);
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC), "detach");
  if (checked(fork(), "detach") > 0) {
    close(ends[1]);
    char status = kFailure;
    std::ignore = read(ends[0], &status, 1);
    _exit(status);
  }
  close(ends[0]);
  setsid();
  return FileDescriptor(ends[1]);
}

void report_ready(FileDescriptor starter) {
  if (starter) {
    const FileDescriptor nothing(open("/dev/null", O_RDWR | O_CLOEXEC));
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
      dup2(nothing.get(), stream);
    }
    std::ignore = write(starter.get(), "", 1);
  }
}

void prepare_process() {
  umask(0077);
  // So that fnmatch() knows the letters of every alphabet, whoever started the daemon.
  std::setlocale(LC_CTYPE, "C.UTF-8");
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);

  // Each worker is kept a few dozen open files ahead.
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  // Left to itself, glibc raises this with each large block, and then never gives memory back.
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 4 << 20);
  // Each arena may keep that much, which malloc_trim() takes back only from the first.
  mallopt(M_ARENA_MAX, 3);
}

int serve(FileDescriptor starter) {
  prepare_process();
  FileDescriptor inherited(sd_listen_fds(1) > 0 ? SD_LISTEN_FDS_START : -1);
  const akin::Places places = akin::Places::from_environment();
  const Config config = Config::read(places.config);
  make_private_folder(places.data);
  // So as not to keep busy the drive that it was started from.
  checked(chdir("/"), "change to /");

  FileDescriptor lock = lock_instance(places.data, inherited ? Rival::kReplace : Rival::kYield);
  if (!lock && starter) {
    report_ready(std::move(starter));
    return 0;
  }
  if (!lock) {
    throw std::runtime_error(
        fmt::format("a daemon already serves {}; 'akin stop' ends it", places.data.string()));
  }

  Listener listener(places, std::move(inherited));
  Server server(listener.take_socket(), lock);
  const Config followed = config.with_links_followed();
  std::optional<Pool> pool(std::in_place, config.workers);
  Indexer indexer(Disk::real(), places.data, *pool, followed);
  std::optional<Dispatcher> dispatcher(std::in_place, places, config, indexer, *pool,
                                       [&] { server.stop(); });
  report_ready(std::move(starter));
  sd_notify(0, "READY=1");

  server.run([&](Connection& connection) { dispatcher->converse(connection); });

  sd_notify(0, "STOPPING=1");
  // If its folder is being deleted, whoever does that should still find what they listed.
  if (std::filesystem::exists(places.data / "lock")) {
    listener.withdraw();
  }
  // What hangs on a dead share is left to the kernel, which frees the lock once it cannot write.
  const bool has_stopped = indexer.stop();
  if (!server.end_conversations(dispatcher->stopping_line()) || !has_stopped) {
    std::_Exit(0);
  }
  dispatcher.reset();
  pool.reset();
  lock = {};

  // No unwinding: the client that asked to stop must see its socket close only as the process ends.
  std::exit(0);
}

}  // namespace
}  // namespace akind

int main(int argc, char** argv) {
  const std::string_view mode = argc > 1 ? argv[1] : "";
  try {
    akind::run_if_worker({argv, argv + argc});
    if (argc == 1 || (argc == 2 && mode == "--detach")) {
      return akind::serve(argc == 2 ? akind::detach() : akind::FileDescriptor());
    }
    if (mode == "--version" || mode == "--help") {
      fmt::print("{}", mode == "--help" ? akind::kUsage : "akind " AKIN_VERSION "\n");
      return 0;
    }
    fmt::print(stderr, "{}", akind::kUsage);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "akind: %s\n", error.what());
    if (dynamic_cast<const std::system_error*>(&error) != nullptr) {
      return akind::kPassingFailure;
    }
  }
  return akind::kFailure;
}
