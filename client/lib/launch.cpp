#include "client/lib/launch.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cstdlib>

#include "client/lib/process.hpp"
#include "client/protocol/file_descriptor.hpp"

namespace akin {

bool is_systemd_service() {
  const char* home = std::getenv("AKIN_HOME");
  return (home == nullptr || *home == '\0') &&
         run_program(
             {"systemctl", "--user", "--quiet", "is-enabled", "akin.socket", "akin.service"})
             .succeeded;
}

void reset_service() {
  run_program({"systemctl", "--user", "reset-failed", "akin.socket", "akin.service"});
}

bool start_service() {
  reset_service();
  return run_program({"systemctl", "--user", "start", "akin.service"}).succeeded;
}

void start_daemon(const Path& program) {
  const Path name = access(program.c_str(), X_OK) == 0 ? program : program.filename();
  Outcome outcome = run_program({name, "--detach"});
  if (outcome.succeeded) {
    return;
  }

  constexpr std::string_view kPrefix = "akind: ";
  if (outcome.error_output.starts_with(kPrefix)) {
    outcome.error_output.erase(0, kPrefix.size());
  }
  throw Error(ErrorCode::kNoDaemon, outcome.error_output.empty() ? name.native() + " did not start"
                                                                 : outcome.error_output);
}

bool no_daemon_runs(const Places& places) {
  const FileDescriptor lock(open((places.data / "lock").c_str(), O_RDONLY | O_CLOEXEC));
  return lock && flock(lock.get(), LOCK_SH | LOCK_NB) == 0;
}

}  // namespace akin
