#include "client/cli/command.hpp"
#include "client/cli/output/progress.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/protocol/wire.hpp"

namespace akin::cli {
namespace {

constexpr const char* kExportDescription =
    R"(Writes one JSON object for each indexed picture, as 'akin signature --json'
does, with its codes in hexadecimal. The output holds every path and a small
grey thumbnail of every picture: guard it as you would the pictures.)";

class ExportCommand final : public Command {
 public:
  Syntax syntax() override {
    return {.usage = "",
            .description = kExportDescription,
            .examples = {"akin export | ssh server akin import -"}};
  }

  Exit run() override {
    if (call(Export(), [](const Record& record) { print(wire::json_line(record)); }).count == 0) {
      notify("the index is empty");
      return Exit::kNothingFound;
    }
    return Exit::kDone;
  }
};

}  // namespace

std::unique_ptr<Command> make_export() {
  return std::make_unique<ExportCommand>();
}

}  // namespace akin::cli
