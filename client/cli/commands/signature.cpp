#include <fmt/core.h>

#include "client/cli/command.hpp"
#include "client/cli/output/progress.hpp"
#include "client/cli/output/table.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/protocol/wire.hpp"
#include "client/text/arguments.hpp"
#include "client/text/phrases.hpp"

namespace akin::cli {
namespace {

constexpr const char* kSignatureDescription =
    R"(Shows each picture's codes, and the named properties that hold for it. The JSON
form is complete, small grey thumbnail included: 'akin import' loads it on any
machine without reading the picture.)";

void print_record(const Record& record) {
  std::vector<Row> rows = {
      {"size", fmt::format("{}, {}", dimensions_phrase(record), size_phrase(record.size))},
      {"color", record.color},
      {"texture", record.texture},
      {"shape", record.shape},
      {"hash", record.hash}};
  for (const std::string& property : record.properties) {
    rows.push_back({&property == &record.properties.front() ? "holds" : "", property});
  }
  print(shown_path(record.path) + "\n");
  print_table("<", rows, "  ");
}

class SignatureCommand final : public Command {
 public:
  Syntax syntax() override {
    return {
        .usage = "FILE... [--json]",
        .description = kSignatureDescription,
        .parameters =
            {
                {"", &files_, "FILE", "A path, a file:// URI, or - for standard input", true},
                {"--json", &json_, "", "Print one JSON object for each picture"},
            },
        .examples = {"akin signature --json scans/*.tif > scans.jsonl"},
    };
  }

  Exit run() override {
    Client client;
    Exit status = Exit::kDone;
    for (const std::string& file : files_) {
      try {
        const Record record = call(client, Signature{example_from(file)});
        json_ ? print(wire::json_line(record)) : print_record(record);
      } catch (const Error& error) {
        if (error.code() == ErrorCode::kNoDaemon) {
          throw;
        }
        notify(error.what());
        status = Exit::kError;
      }
      // Whole lines, where several of these commands share one output.
      flush_output();
    }
    return status;
  }

 private:
  std::vector<std::string> files_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_signature() {
  return std::make_unique<SignatureCommand>();
}

}  // namespace akin::cli
