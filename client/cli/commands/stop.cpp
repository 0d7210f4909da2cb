#include "client/cli/command.hpp"
#include "client/cli/output/progress.hpp"

namespace akin::cli {
namespace {

constexpr const char* kStopDescription =
    R"(Stops the daemon, if one runs, and returns once it has exited. Any other command
starts it again, and it catches up on what changed meanwhile.)";

class StopCommand final : public Command {
 public:
  Syntax syntax() override { return {.usage = "", .description = kStopDescription}; }

  Exit run() override {
    call(Stop());
    return Exit::kDone;
  }
};

}  // namespace

std::unique_ptr<Command> make_stop() {
  return std::make_unique<StopCommand>();
}

}  // namespace akin::cli
