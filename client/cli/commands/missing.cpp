#include "client/tidy/missing.hpp"

#include <csignal>

#include "client/cli/command.hpp"
#include "client/cli/output/progress.hpp"
#include "client/cli/output/table.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/cli/signals.hpp"
#include "client/protocol/wire.hpp"
#include "client/text/arguments.hpp"
#include "client/text/phrases.hpp"

namespace akin::cli {
namespace {

constexpr const char* kMissingDescription =
    R"(Lists every file of a card or folder that the library lacks, or has only in a
worse form. Videos, sidecars and hidden files count too, by their bytes, and a
file that cannot be read is missing. Nothing is deleted.

--copy-to keeps dates and folders, overwrites nothing, and reads each copy back
from the disk.

The exit status is 0 only if the card can be wiped: nothing is missing, or all
of it has been copied. Otherwise it is 1, or 2 after an error.)";

void show_card_progress(const Progress& progress) {
  if (is_interrupted()) {
    throw Error(ErrorCode::kCancelled, "the copy was interrupted; the next run goes on with it");
  }
  const bool counts_bytes = progress.stage == tidy::kReading || progress.stage == tidy::kCopying;
  counts_bytes ? show_byte_progress(progress) : show_progress(progress);
}

class MissingCommand final : public Command {
 public:
  Syntax syntax() override {
    return {.usage = "SOURCE... --against DIR [OPTION]...",
            .description = kMissingDescription,
            .parameters =
                {
                    {"", &sources_, "SOURCE", "A card, a folder or a file", true},
                    {"--against", &library_, "DIR", "The library", true},
                    {"--copy-to", &destination_, "DIR", "Copy what is missing to this folder"},
                    {"--json", &json_, "", "Print one JSON object for each file"},
                    {"--paths", &paths_, "", "Print only the paths, one a line"},
                    {"-0,--null", &null_, "", "Print only the paths, each ended by a NUL"},
                },
            .exclusive = {{"--json", "--paths", "--null"}},
            .examples = {"akin missing /media/card --against ~/Pictures --copy-to ~/Pictures/new"}};
  }

  Exit run() override {
    tidy::CardReport report = tidy::find_missing(
        paths_from(sources_), path_from(library_.value_or("")), show_card_progress);
    if (destination_) {
      // Both then end a copy by an exception, which removes its half file.
      catch_interruptions();
      std::signal(SIGXFSZ, SIG_IGN);
      tidy::copy_missing(report, path_from(*destination_), show_card_progress);
    }

    show(report);
    for (const Path& source : report.empty) {
      notify(source.native() + " holds no file; is the card mounted?");
    }
    if (!report.offline.empty()) {
      notify(offline_phrase(report.offline));
    }

    const auto has_failed = [](const tidy::MissingFile& file) {
      return !file.error.empty() && file.reason != tidy::Lack::kUnreadable;
    };
    if (const auto failed = std::ranges::find_if(report.missing, has_failed);
        failed != report.missing.end()) {
      throw Error(ErrorCode::kFailed, failed->path.native() + " was not copied: " + failed->error);
    }
    return report.can_wipe() ? Exit::kDone : Exit::kNothingFound;
  }

 private:
  void show(const tidy::CardReport& report) const {
    std::vector<Row> rows;
    for (const tidy::MissingFile& file : report.missing) {
      if (json_) {
        print(wire::json_line(file));
      } else if (paths_ || null_) {
        print(file.path.native() + (null_ ? '\0' : '\n'));
      } else {
        rows.push_back({lack_word(file.reason), size_phrase(file.size), shown_path(file.path)});
        add_notes(rows, tidy::notes_on(file));
      }
    }

    print_table("<>", rows);
    if (!json_ && !paths_ && !null_ && report.files > 0) {
      notify(summary_phrase(report));
    }
  }

  std::vector<std::string> sources_;
  std::optional<std::string> library_;
  std::optional<std::string> destination_;
  bool json_ = false;
  bool paths_ = false;
  bool null_ = false;
};

const Registration<MissingCommand> kMissingCommand(
    28, "missing", "List or copy the files of a card that a library lacks");

}  // namespace
}  // namespace akin::cli
