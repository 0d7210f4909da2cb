#include <fmt/core.h>

#include "client/cli/command.hpp"
#include "client/cli/output/progress.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/text/phrases.hpp"

namespace akin::cli {
namespace {

constexpr const char* kCheckDescription =
    R"(Reads the whole index and verifies it. A damaged index is set aside and rebuilt
from the pictures, and the exit status is 2.)";

class CheckCommand final : public Command {
 public:
  Syntax syntax() override { return {.usage = "", .description = kCheckDescription}; }

  Exit run() override {
    const CheckReport report = call(Check());
    if (!report.damage.empty()) {
      throw Error(ErrorCode::kDamagedIndex,
                  "the index is damaged, and is being rebuilt: " + report.damage);
    }
    print(fmt::format("The index is sound: {} checked.\n", count_phrase(report.rows, "row")));
    return Exit::kDone;
  }
};

}  // namespace

std::unique_ptr<Command> make_check() {
  return std::make_unique<CheckCommand>();
}

}  // namespace akin::cli
