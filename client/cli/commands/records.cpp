#include <fmt/format.h>

#include <array>
#include <map>

#include "client/cli/command.hpp"
#include "client/cli/files.hpp"
#include "client/cli/output/notices.hpp"
#include "client/cli/output/progress.hpp"
#include "client/cli/output/table.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/lib/is_within.hpp"
#include "client/lib/line_reader.hpp"
#include "client/protocol/wire.hpp"
#include "client/text/arguments.hpp"
#include "client/text/phrases.hpp"

namespace akin::cli {
namespace {

constexpr const char* kSignatureDescription =
    R"(Shows each picture's codes, and the named properties that hold for it. The JSON
form is complete, small thumbnail included: 'akin import' loads it on any
machine without reading the picture.)";

void print_record(const Record& record) {
  std::vector<Row> rows = {
      {"size", fmt::format("{}, {}", dimensions_phrase(record), size_phrase(record.size))},
      {"color", record.color},
      {"texture", record.texture},
      {"shape", record.shape},
      {"hash", record.hash}};
  if (!record.meaning.empty()) {
    rows.push_back({"meaning", "known; --json has the vector"});
  }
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
        if (is_daemon_gone(error)) {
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

const Registration<SignatureCommand> kSignatureCommand(120, "signature",
                                                       "Show the codes and properties of pictures");

constexpr const char* kExportDescription =
    R"(Writes one JSON object for each picture below the given folders, or for all that
are watched or imported, as 'akin signature --json' does. It says what it has
left out; the exit status is 1 if a folder is offline or files are pending.

The output holds the path, the GPS position and a small thumbnail of every
picture: guard it as you would the pictures.)";

void notify_left_out(const ExportSummary& summary) {
  for (const Path& folder : summary.offline) {
    notify(fmt::format("left out {}, which is offline; export again once it is back",
                       folder.native()));
  }
  if (summary.pending > 0) {
    notify(fmt::format("left out {} still pending; run 'akin wait', and export again",
                       pending_phrase(summary.pending)));
  }
  notify_skipped(summary.skipped);
  if (summary.uncovered > 0) {
    notify(
        fmt::format("the meaning of {} is not known yet; run 'akin wait --all', and export again",
                    count_phrase(summary.uncovered, "picture")));
  }
  if (!summary.omitted.empty()) {
    notify(fmt::format("left out {}, which must be named: {}",
                       count_phrase(summary.omitted.size(), "borrowed folder"),
                       suggestion("akin export", summary.omitted)));
  }
}

class ExportCommand final : public Command {
 public:
  Syntax syntax() override {
    return {.usage = "[DIR]...",
            .description = kExportDescription,
            .parameters = {{"", &folders_, "DIR", "A folder to export, indexing it if need be"}},
            .examples = {"akin export | ssh server akin import -"}};
  }

  Exit run() override {
    const ExportSummary summary = call(
        Export{paths_from(folders_)}, [](const Record& record) { print(wire::json_line(record)); });
    if (summary.count == 0) {
      notify("there is no picture to export");
    }
    notify_left_out(summary);
    notify_borrowed(summary.borrowed);

    const bool is_whole = summary.pending == 0 && summary.offline.empty();
    return summary.count > 0 && is_whole ? Exit::kDone : Exit::kNothingFound;
  }

 private:
  std::vector<std::string> folders_;
};

const Registration<ExportCommand> kExportCommand(130, "export",
                                                 "Write the signatures in the index as JSON lines");

constexpr const char* kImportDescription =
    R"(Loads the output of 'akin export' or 'akin signature --json' without reading any
picture. The files need not exist here. Signatures from another release's
extractor are refused. At a mistake, the lines above it are loaded and the rest
are not; loading a line again does no harm.)";

/// A request of about 10 MB, and one commit.
constexpr std::size_t kRecordsARequest = 2000;

/// A record takes about 5 kB.
constexpr std::size_t kLongestRecord = 1'000'000;

/// How a file starts, what it then is, and what makes plain UTF-8 of it.
constexpr std::array<std::array<std::string_view, 3>, 7> kOtherFormats = {{
    {"\x1f\x8b", "compressed", "zcat"},
    {"\xfd\x37zXZ", "compressed", "xzcat"},
    {"\x28\xb5\x2f\xfd", "compressed", "zstdcat"},
    {"BZh", "compressed", "bzcat"},
    {"PK\x03\x04", "compressed", "funzip"},
    {"\xff\xfe", "in UTF-16", "iconv -f utf-16 -t utf-8"},
    {"\xfe\xff", "in UTF-16", "iconv -f utf-16 -t utf-8"},
}};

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
    folders_ = client.call(Status{}).folders;
    std::uint64_t bytes = 0;
    for (std::size_t number = 1; const auto line = lines.next(); ++number) {
      if (number == 1) {
        require_plain_text(*line);
      }
      bytes += line->size();
      add(client, without_byte_order_mark(*line), number);
      if (records_.size() == kRecordsARequest) {
        send_batch(client);
        show_progress({"importing", imported_, not_a_file ? 0 : number * size / bytes});
      }
    }
    send_batch(client);

    print(fmt::format("Imported {}.\n", count_phrase(imported_, "signature")));
    if (read_ > imported_) {
      notify(fmt::format("left out {} of files that are excluded below a watched folder",
                         count_phrase(read_ - imported_, "signature")));
    }
    for (const auto& [folder, count] : covered_) {
      notify(fmt::format(
          "{} is watched, so its own files are searched, and not the {} with a path in it; give "
          "those of another machine's files another path",
          folder.native(), count_phrase(count, "signature")));
    }
    return imported_ > 0 ? Exit::kDone : Exit::kNothingFound;
  }

 private:
  void require_plain_text(std::string_view start) const {
    for (const auto& [magic, kind, reader] : kOtherFormats) {
      if (start.starts_with(magic)) {
        throw Error(ErrorCode::kBadRequest,
                    fmt::format("{} is {}; pass it through '{}', into 'akin import -'",
                                input_name(*file_), kind, reader));
      }
    }
  }

  /// Counts a record that a watched folder hides, as one does that is there and has pictures.
  void note_cover(const Path& path) {
    const FolderStatus* cover = nullptr;
    for (const FolderStatus& folder : folders_) {
      if (!folder.borrowed && is_within(path, folder.path) &&
          (cover == nullptr || is_within(folder.path, cover->path))) {
        cover = &folder;
      }
    }
    if (cover != nullptr && cover->state != FolderState::kOffline && cover->indexed > 0) {
      ++covered_[cover->path];
    }
  }

  void add(Client& client, std::string_view line, std::size_t number) {
    if (line.find_first_not_of(" \t\r\n") == std::string_view::npos) {
      return;
    }
    try {
      records_.push_back(wire::parse_record(line));
      line_numbers_.push_back(number);
      note_cover(records_.back().path);
      ++read_;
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
  std::uint64_t read_ = 0;
  std::uint64_t imported_ = 0;
  std::vector<FolderStatus> folders_;
  std::map<Path, std::uint64_t> covered_;
};

const Registration<ImportCommand> kImportCommand(140, "import",
                                                 "Load signatures that were made elsewhere");

constexpr const char* kForgetDescription =
    R"(Removes imported signatures: those of the given files, and all below the given
folders. The paths are as they were imported, and need not exist here. If one of
them names nothing, none is removed. No picture is touched.)";

class ForgetCommand final : public Command {
 public:
  Syntax syntax() override {
    return {.usage = "PATH...",
            .description = kForgetDescription,
            .parameters = {{"", &paths_, "PATH", "An imported file, or a folder of them", true}},
            .examples = {"akin forget /nfs/photos/0050.jpg"}};
  }

  Exit run() override {
    const Count forgotten = call(Forget{paths_from(paths_)});
    print(fmt::format("Forgot {}.\n", count_phrase(forgotten.count, "signature")));
    return Exit::kDone;
  }

 private:
  std::vector<std::string> paths_;
};

const Registration<ForgetCommand> kForgetCommand(145, "forget", "Remove imported signatures");

}  // namespace
}  // namespace akin::cli
