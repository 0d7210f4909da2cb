#include "client/cli/integration/service.hpp"

#include "client/cli/files.hpp"
#include "client/cli/integration/user_files.hpp"
#include "client/cli/output/progress.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/lib/launch.hpp"
#include "client/lib/process.hpp"
#include "client/protocol/xdg.hpp"

namespace akin::cli {
namespace {

Path autostart_file() {
  return xdg::config_home() / "autostart/akind.desktop";
}

/// Where `cmake --install` with the prefix ~/.local puts it too.
Path user_unit(const char* name) {
  return xdg::data_home() / "systemd/user" / name;
}

/// Returns whether this user has a systemd.
bool reload_units() {
  return run_program({"systemctl", "--user", "daemon-reload"}).succeeded;
}

void systemctl(const char* verb, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"systemctl", "--user", verb});
  if (const Outcome outcome = run_program(std::move(arguments)); !outcome.succeeded) {
    throw Error(ErrorCode::kFailed,
                std::string("cannot ") + verb + " the service: " + outcome.error_output);
  }
}

void remove_user_units() {
  remove_user_file(user_unit("akin.service"));
  remove_user_file(user_unit("akin.socket"));
}

}  // namespace

void enable_service() {
  if (!reload_units()) {
    add_user_file(autostart_file(), filled_in("autostart.desktop"));
    print("This user has no systemd, so the desktop starts the daemon at login.\n");
    return;
  }
  remove_user_file(autostart_file());

  const std::string service = filled_in("akin.service.in");
  if (read_first(xdg::data_dirs(), "systemd/user/akin.service") == service ||
      read_file("/usr/lib/systemd/user/akin.service") == service) {
    remove_user_units();
  } else {
    add_user_file(user_unit("akin.service"), service);
    add_user_file(user_unit("akin.socket"), filled_in("akin.socket"));
  }
  reload_units();

  // One that runs may be of another installation, and one started by hand would remove the socket
  // that systemd is about to make, when it exits.
  call(Stop());
  systemctl("enable", {"akin.socket", "akin.service"});
  reset_service();
  systemctl("restart", {"akin.service"});
  print("The service is enabled, and starts at login.\n");
}

void disable_service() {
  if (is_systemd_service()) {
    systemctl("disable", {"--now", "akin.socket", "akin.service"});
    print("The service is disabled.\n");
  }
  remove_user_units();
  remove_user_file(autostart_file());
  reload_units();
}

}  // namespace akin::cli
