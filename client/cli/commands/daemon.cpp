#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "client/cli/command.hpp"
#include "client/cli/output/progress.hpp"
#include "client/cli/output/table.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/protocol/wire.hpp"
#include "client/text/phrases.hpp"

namespace akin::cli {
namespace {

constexpr const char* kStatusDescription =
    R"(Shows how many pictures are indexed, pending, skipped and damaged, the state of
each folder, and anything that is wrong, with its cure.)";

constexpr const char* kOfflineAdvice = R"(
An offline folder is unmounted, unreadable or gone. Its pictures come back with
it, and 'akin find --offline' searches them meanwhile. If it has moved for good,
watch its new place, and then unwatch the old one.
)";

std::string indexed_phrase(const DaemonStatus& status) {
  const bool borrows = std::ranges::any_of(status.folders, &FolderStatus::borrowed);
  return count_phrase(status.indexed, "picture") +
         (borrows ? ", not counting borrowed folders" : "");
}

std::string skipped_phrase(const DaemonStatus& status) {
  std::vector<std::string> causes;
  causes.reserve(status.skipped_causes.size());
  for (const CauseCount& cause : status.skipped_causes) {
    causes.push_back(fmt::format("{} {}", number_phrase(cause.count), cause.cause));
  }
  return count_phrase(status.skipped, "file") + (causes.empty() ? "" : ": " + list_phrase(causes));
}

std::string meaning_phrase(const std::optional<MeaningStatus>& pass) {
  return pass ? "known for " + pass_phrase(*pass)
              : "off; 'akin meaning on' lets you search by words";
}

const char* state_word(const FolderStatus& folder) {
  if (folder.state == FolderState::kOffline) {
    return "offline";
  }
  if (folder.borrowed) {
    return "borrowed";
  }
  return folder.state == FolderState::kPolled ? "polled" : "watched";
}

void print_counts(const DaemonStatus& status) {
  std::vector<Row> rows = {
      {"indexed", indexed_phrase(status)},
      {"pending", status.pending == 0 ? "nothing" : pending_phrase(status.pending)},
      {"skipped", skipped_phrase(status)}};
  if (status.damaged > 0) {
    rows.push_back({"damaged", count_phrase(status.damaged, "file") + ", still searchable"});
  }
  if (status.links > 0) {
    rows.push_back({"links", count_phrase(status.links, "symbolic link") +
                                 " passed over: to a folder, to nothing or to what is excluded"});
  }
  rows.insert(rows.end(),
              {{"size", size_phrase(status.index_bytes)},
               {"model", status.model},
               {"meaning", meaning_phrase(status.meaning)},
               {"daemon", fmt::format("akind {}, process {}", status.version, status.pid)}});
  print_table("<", rows);
}

void print_files(std::string_view heading, const std::vector<SkippedFile>& files, bool searchable) {
  for (const SkippedFile& file : files) {
    if (file.searchable == searchable) {
      print(std::exchange(heading, ""));
      print(fmt::format("  {} {}\n", shown_path(file.path), printable(file.reason)));
    }
  }
}

void print_status(const DaemonStatus& status) {
  print_counts(status);

  std::vector<Row> folders;
  folders.reserve(status.folders.size());
  for (const FolderStatus& folder : status.folders) {
    const std::string drives =
        folder.drives.empty() ? "" : "  (on " + printable(list_phrase(folder.drives)) + ")";
    folders.push_back(
        {state_word(folder), number_phrase(folder.indexed), shown_path(folder.path) + drives});
  }
  print(folders.empty() ? "\nNo folder is watched. Try: akin watch ~/Pictures\n" : "\nFolders:\n");
  print_table("<>", folders, "  ");
  if (std::ranges::count(status.folders, FolderState::kOffline, &FolderStatus::state) > 0) {
    print(kOfflineAdvice);
  }

  print_files("\nSkipped:\n", status.skipped_files, /*searchable=*/false);
  print_files("\nDamaged, but searchable:\n", status.skipped_files, /*searchable=*/true);

  print(status.problems.empty() ? "" : "\nProblems:\n");
  for (const std::string& problem : status.problems) {
    print(fmt::format("  {}\n", printable(problem)));
  }
}

class StatusCommand final : public Command {
 public:
  Syntax syntax() override {
    return {
        .usage = "[--skipped] [--json]",
        .description = kStatusDescription,
        .parameters =
            {
                {"--skipped", &request_.skipped, "",
                 "List each damaged or unreadable file, with the cause"},
                {"--json", &json_, "", "Print one JSON object"},
            },
    };
  }

  Exit run() override {
    const DaemonStatus status = call(request_);
    json_ ? print(wire::json_line(status)) : print_status(status);
    return Exit::kDone;
  }

 private:
  Status request_;
  bool json_ = false;
};

const Registration<StatusCommand> kStatusCommand(70, "status",
                                                 "Show what is indexed, pending and skipped");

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

const Registration<CheckCommand> kCheckCommand(80, "check", "Verify the index");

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

const Registration<StopCommand> kStopCommand(90, "stop", "Stop the daemon");

}  // namespace
}  // namespace akin::cli
