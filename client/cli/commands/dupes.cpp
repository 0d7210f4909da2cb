#include "client/cli/command.hpp"
#include "client/cli/output/groups.hpp"
#include "client/cli/output/progress.hpp"
#include "client/cli/output/table.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/cli/window.hpp"
#include "client/protocol/wire.hpp"
#include "client/text/advice.hpp"
#include "client/text/phrases.hpp"
#include "client/text/query_options.hpp"

namespace akin::cli {
namespace {

constexpr const char* kDupesDescription =
    R"(Groups identical files and edited copies, below the given folders or in all that
are watched. Nothing is deleted.

The file to keep comes first in its group, with the reason. Each other file
either "can go", because the first is proved to hold all that it does, or is one
to "review", with what it has of its own, such as a crop or a caption.
Only files that can go count as space to reclaim.)";

std::string relation_to_first(const Match& file) {
  return is_first(file) ? "" : relation_phrase(file.relation, file.differences);
}

class DupesCommand final : public Command {
 public:
  Syntax syntax() override {
    return {
        .usage = "[DIR]... [OPTION]...",
        .description = kDupesDescription,
        .parameters = joined({
            {{"", &folders_, "DIR", "A folder to look in, indexing it if need be"}},
            options_.parameters(),
            {{"--json", &json_, "", "Print one JSON object for each group"},
             {"--html", &html_, "FILE", "Write a contact sheet with thumbnails"},
             {"--window", &window_, "", "Show the groups in a window"}},
        }),
        .exclusive = {{"--json", "--html", "--window"}},
        .examples = {"akin dupes ~/Pictures --window",
                     "akin dupes /media/card --against ~/Pictures",
                     "akin dupes ~/Pictures --against /mnt/archive --any"},
    };
  }

  Exit run() override {
    request_ = options_.request(folders_);
    if (window_) {
      open_window(wire::request_line(request_));
    }
    GroupListing listing{
        .title = "Duplicate pictures", .page = std::optional<Page>(html_), .is_json = json_};

    Tally tally;
    const DupesSummary summary = call(request_, [&](const Group& group) {
      tally.add(group);
      if (listing.page) {
        listing.sections.push_back(section_of(group));
      } else {
        json_ ? print(wire::json_line(group)) : print_group(group);
      }
    });
    const std::string total = count_phrase(summary.groups, "group") + ": " + tally.phrase();
    const Exit status = listing.finish(summary, summary.groups == 0 ? "no duplicates" : total);
    if (request_.against && !request_.any && !json_) {
      notify("this leaves out copies that hold something of their own; --any lists those too");
    }
    return status;
  }

 private:
  void print_group(const Group& group) const {
    std::vector<Row> rows;
    rows.reserve(group.files.size());
    for (const Match& file : group.files) {
      rows.push_back({advice_word(file, request_), relation_to_first(file), dimensions_phrase(file),
                      size_phrase(file.size), shown_path(file.path)});
      add_notes(rows, notes_on(file, group));
    }
    print(tally_phrase(group) + "\n");
    print_table("<<>>", rows, "  ");
    print("\n");
  }

  Section section_of(const Group& group) const {
    Section section{group.files.at(0).path.filename(), tally_phrase(group)};
    bool follows_identical = false;
    for (const Match& file : group.files) {
      const bool is_identical = section.cards.empty() || file.relation == Relation::kIdentical;
      const std::string advice = advice_word(file, request_);
      Card& card = section.cards.emplace_back(
          card_of(file, is_first(file) ? advice : advice + ": " + relation_to_first(file)));
      card.details = notes_on(file, group);
      card.style = is_first(file) ? "best" : is_redundant(file) ? "" : "review";
      card.repeats = is_identical && follows_identical;
      follows_identical = is_identical;
    }
    return section;
  }

  std::vector<std::string> folders_;
  DupesOptions options_;
  std::optional<std::string> html_;
  bool json_ = false;
  bool window_ = false;

  Dupes request_;
};

const Registration<DupesCommand> kDupesCommand(20, "dupes",
                                               "Group identical files and edited copies");

}  // namespace
}  // namespace akin::cli
