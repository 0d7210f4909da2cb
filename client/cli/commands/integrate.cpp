#include <unistd.h>

#include <cstdlib>

#include "client/cli/command.hpp"
#include "client/cli/integration/menus.hpp"
#include "client/cli/integration/service.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/lib/programs.hpp"

namespace akin::cli {
namespace {

constexpr const char* kIntegrateDescription =
    R"(Sets up, for this user, what a package cannot: akin's entries in the menus of
Nautilus, Dolphin, Thunar, Nemo, Caja and PCManFM-Qt, and the daemon's start at
login. Your own Thunar actions are kept, and running it again does no harm.)";

class IntegrateCommand final : public Command {
 public:
  Syntax syntax() override {
    return {.usage = "[--remove]",
            .description = kIntegrateDescription,
            .parameters = {{"--remove", &remove_, "", "Undo it; the index stays"}}};
  }

  Exit run() override {
    // This is about the user's own instance, never a private one.
    unsetenv("AKIN_HOME");

    // Neither half depends on the other, so one that fails does not stop the other.
    const bool has_menus = attempt(remove_ ? remove_menus : add_menus_if_possible);
    const bool has_service = attempt(remove_ ? disable_service : enable_service);
    return has_menus && has_service ? Exit::kDone : Exit::kError;
  }

 private:
  static bool attempt(void (*step)()) {
    try {
      step();
      return true;
    } catch (const std::exception& error) {
      notify(error.what());
      return false;
    }
  }

  static void add_menus_if_possible() {
    if (access((program_folder() / "akin-window").c_str(), X_OK) != 0) {
      notify("akin-window is not installed, so file managers get no entries");
      return;
    }
    add_menus();
    print("File managers show the entries once they are restarted.\n");
  }

  bool remove_ = false;
};

const Registration<IntegrateCommand> kIntegrateCommand(
    150, "integrate", "Add the file-manager entries and the service for this user");

}  // namespace
}  // namespace akin::cli
