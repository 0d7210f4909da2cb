#include "client/cli/command.hpp"
#include "client/cli/output/groups.hpp"
#include "client/cli/output/progress.hpp"
#include "client/cli/output/table.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/cli/window.hpp"
#include "client/protocol/wire.hpp"
#include "client/text/advice.hpp"
#include "client/text/arguments.hpp"
#include "client/text/phrases.hpp"

namespace akin::cli {
namespace {

constexpr const char* kSeriesDescription =
    R"(Groups bursts and repeated shots of one moment, below the given folders or in
all that are watched. It goes by capture time and look, or by look alone where
there is no time. Nothing is deleted, and no frame is redundant.

The sharpest, best-exposed frame comes first. Brackets and focus stacks are
named as such. Once 'akin keep' has all its frames, a series is not shown again.)";

std::string heading_of(const Group& series) {
  return series.kind + ", " + count_phrase(series.files.size(), "frame");
}

std::vector<std::string> notes_on_frame(const Match& frame, const Group& series) {
  std::vector<std::string> notes = is_first(frame) ? notes_on(frame, series) : notes_on(frame);
  for (const Path& companion : frame.companions) {
    notes.push_back("with " + companion.filename().native());
  }
  return notes;
}

void print_series(const Group& series) {
  std::vector<Row> rows;
  for (const Match& frame : series.files) {
    rows.push_back({frame_phrase(frame), dimensions_phrase(frame), size_phrase(frame.size),
                    shown_path(frame.path)});
    add_notes(rows, notes_on_frame(frame, series));
  }
  print(printable(heading_of(series)) + "\n");
  print_table("<>>", rows, "  ");
  print("\n");
}

Section section_of(const Group& series) {
  Section section{series.files.at(0).path.filename(), heading_of(series)};
  for (const Match& frame : series.files) {
    Card& card = section.cards.emplace_back(card_of(frame, frame_phrase(frame)));
    card.details = notes_on_frame(frame, series);
    card.style = is_first(frame) ? "best" : card.style;
  }
  return section;
}

class SeriesCommand final : public Command {
 public:
  Syntax syntax() override {
    return {
        .usage = "[DIR]... [--json | --html FILE | --window]",
        .description = kSeriesDescription,
        .parameters = {{"", &folders_, "DIR", "A folder to look in, indexing it if need be"},
                       {"--json", &json_, "", "Print one JSON object for each series"},
                       {"--html", &html_, "FILE", "Write a contact sheet with thumbnails"},
                       {"--window", &window_, "", "Show the series in a window"}},
        .exclusive = {{"--json", "--html", "--window"}},
        .examples = {"akin series ~/Pictures --window"},
    };
  }

  Exit run() override {
    const Series request{paths_from(folders_)};
    if (window_) {
      open_window(wire::request_line(request));
    }
    GroupListing listing{.title = "Series", .page = std::optional<Page>(html_), .is_json = json_};

    std::uint64_t frames = 0;
    const DupesSummary summary = call(request, [&](const Group& series) {
      frames += series.files.size();
      if (listing.page) {
        listing.sections.push_back(section_of(series));
      } else {
        json_ ? print(wire::json_line(series)) : print_series(series);
      }
    });
    const std::string total =
        number_phrase(summary.groups) + " series of " + count_phrase(frames, "frame") + " in all";
    return listing.finish(summary, summary.groups == 0 ? "no series" : total);
  }

 private:
  std::vector<std::string> folders_;
  std::optional<std::string> html_;
  bool json_ = false;
  bool window_ = false;
};

const Registration<SeriesCommand> kSeriesCommand(26, "series",
                                                 "Group bursts, with the sharpest frame first");

}  // namespace
}  // namespace akin::cli
