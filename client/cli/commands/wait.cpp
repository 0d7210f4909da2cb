#include "client/cli/command.hpp"
#include "client/cli/output/progress.hpp"

namespace akin::cli {
namespace {

class WaitCommand final : public Command {
 public:
  Syntax syntax() override {
    return {.usage = "",
            .description = "Returns once every change made before the call is searchable.",
            .examples = {"cp new/*.jpg ~/Pictures && akin wait && akin dupes"}};
  }

  Exit run() override {
    call(Wait());
    return Exit::kDone;
  }
};

}  // namespace

std::unique_ptr<Command> make_wait() {
  return std::make_unique<WaitCommand>();
}

}  // namespace akin::cli
