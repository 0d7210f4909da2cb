#include <fmt/core.h>

#include "client/cli/command.hpp"
#include "client/cli/files.hpp"
#include "client/cli/output/progress.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/lib/line_reader.hpp"
#include "client/protocol/wire.hpp"
#include "client/text/arguments.hpp"
#include "client/text/phrases.hpp"

namespace akin::cli {
namespace {

constexpr const char* kImportDescription =
    R"(Loads the output of 'akin export' or 'akin signature --json' without reading any
picture. The files need not exist here. Signatures made by another model are
refused. At a mistake, the lines above it are loaded and the rest are not;
loading a line again does no harm.)";

/// A request of about 10 MB, and one commit.
constexpr std::size_t kRecordsARequest = 2000;

/// A record takes about 5 kB.
constexpr std::size_t kLongestRecord = 1'000'000;

class ImportCommand final : public Command {
 public:
  Syntax syntax() override {
    return {.usage = "FILE",
            .description = kImportDescription,
            .parameters = {{"", &file_, "FILE", "JSON lines, or - for standard input", true}},
            .examples = {"zcat archive.jsonl.gz | akin import -"}};
  }

  Exit run() override {
    const FileDescriptor input = open_input(*file_);
    LineReader lines(input.get(), input_name(*file_), kLongestRecord);
    std::error_code not_a_file;
    const std::uintmax_t size = std::filesystem::file_size(*file_, not_a_file);

    Client client;
    std::uint64_t bytes = 0;
    for (std::size_t number = 1; const auto line = lines.next(); ++number) {
      bytes += line->size();
      add(client, without_byte_order_mark(*line), number);
      if (records_.size() == kRecordsARequest) {
        send_batch(client);
        show_progress({"importing", imported_, not_a_file ? 0 : number * size / bytes});
      }
    }
    send_batch(client);

    print(fmt::format("Imported {}.\n", count_phrase(imported_, "signature")));
    return imported_ > 0 ? Exit::kDone : Exit::kNothingFound;
  }

 private:
  void add(Client& client, std::string_view line, std::size_t number) {
    if (line.find_first_not_of(" \t\r\n") == std::string_view::npos) {
      return;
    }
    try {
      records_.push_back(wire::parse_record(line));
      line_numbers_.push_back(number);
    } catch (const Error& error) {
      send_batch(client);
      throw at_line(number, error);
    }
  }

  void send_batch(Client& client) {
    if (!records_.empty()) {
      send(client, 0, records_.size());
    }
    records_.clear();
    line_numbers_.clear();
  }

  /// The daemon takes all of a request or none, so halving one finds the first record at fault.
  void send(Client& client, std::size_t first, std::size_t end) {
    try {
      imported_ += client.call(Import{{records_.begin() + first, records_.begin() + end}}).count;
    } catch (const Error& error) {
      const bool is_about_a_record =
          error.code() == ErrorCode::kBadRequest || error.code() == ErrorCode::kOtherModel;
      if (!is_about_a_record || end - first == 1) {
        throw at_line(line_numbers_[first], error);
      }
      send(client, first, (first + end) / 2);
      send(client, (first + end) / 2, end);
    }
  }

  Error at_line(std::size_t number, const Error& error) const {
    return {error.code(), fmt::format("{}, line {}: {} ({} imported before it)", input_name(*file_),
                                      number, error.what(), count_phrase(imported_, "signature"))};
  }

  std::optional<std::string> file_;
  std::vector<Record> records_;
  std::vector<std::size_t> line_numbers_;
  std::uint64_t imported_ = 0;
};

}  // namespace

std::unique_ptr<Command> make_import() {
  return std::make_unique<ImportCommand>();
}

}  // namespace akin::cli
