#include "client/cli/command.hpp"
#include "client/cli/output/progress.hpp"
#include "client/text/arguments.hpp"

namespace akin::cli {
namespace {

constexpr const char* kUnwatchDescription =
    R"(Stops watching the folders, and returns once their paths, signatures and
thumbnails are erased from the index and from the labels of a training. The
pictures are not touched.)";

class UnwatchCommand final : public Command {
 public:
  Syntax syntax() override {
    return {.usage = "DIR...",
            .description = kUnwatchDescription,
            .parameters = {{"", &folders_, "DIR", "A folder that 'akin status' lists", true}}};
  }

  Exit run() override {
    call(Unwatch{paths_from(folders_)});
    return Exit::kDone;
  }

 private:
  std::vector<std::string> folders_;
};

}  // namespace

std::unique_ptr<Command> make_unwatch() {
  return std::make_unique<UnwatchCommand>();
}

}  // namespace akin::cli
