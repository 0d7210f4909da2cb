#include <fmt/core.h>

#include "client/cli/command.hpp"
#include "client/cli/output/contact_sheet.hpp"
#include "client/cli/output/notices.hpp"
#include "client/cli/output/page.hpp"
#include "client/cli/output/progress.hpp"
#include "client/cli/output/table.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/cli/window.hpp"
#include "client/protocol/wire.hpp"
#include "client/text/phrases.hpp"
#include "client/text/query_options.hpp"

namespace akin::cli {
namespace {

constexpr const char* kDupesDescription =
    R"(Groups identical files and edited copies, below the given folders or in all that
are watched. The file best kept comes first in its group. Nothing is deleted.)";

std::string group_remark(const Group& group) {
  return fmt::format("{}, {} to reclaim", count_phrase(group.files.size(), "file"),
                     size_phrase(group.reclaimable));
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
                     "akin dupes /media/card --against ~/Pictures"},
    };
  }

  Exit run() override {
    const Dupes request = options_.request(folders_);
    if (window_) {
      open_window(wire::request_line(request));
    }
    std::optional<Page> page(html_);

    const DupesSummary summary = call(request, [this](const Group& group) { show(group); });
    const Omissions omissions{summary.pending, summary.offline};

    const std::string total =
        summary.groups == 0
            ? "no duplicates"
            : fmt::format("{}, {} to reclaim", count_phrase(summary.groups, "group"),
                          size_phrase(summary.reclaimable));
    if (page) {
      write_contact_sheet(*page, "Duplicate pictures", total + "." + omissions.remark(), sections_);
    } else if (!json_) {
      summary.groups == 0 ? notify(total) : print(total + "\n");
    }
    notify_borrowed(summary.borrowed);
    omissions.notify();
    return summary.groups > 0 ? Exit::kDone : Exit::kNothingFound;
  }

 private:
  std::string role_of(const Group& group, const Match& file) const {
    if (&file == &group.files.front()) {
      return options_.against ? "have" : "best";
    }
    return relation_phrase(file.relation, file.differences);
  }

  void show(const Group& group) {
    if (json_) {
      print(wire::json_line(group));
    } else if (html_) {
      add_section(group);
    } else {
      print_group(group);
    }
  }

  void print_group(const Group& group) const {
    std::vector<Row> rows;
    rows.reserve(group.files.size());
    for (const Match& file : group.files) {
      rows.push_back({role_of(group, file), dimensions_phrase(file), size_phrase(file.size),
                      shown_path(file.path)});
    }
    print(group_remark(group) + "\n");
    print_table("<>>", rows, "  ");
    print("\n");
  }

  void add_section(const Group& group) {
    Section section{group.files.at(0).path.filename(), group_remark(group)};
    bool follows_identical = false;
    for (const Match& file : group.files) {
      const bool is_identical = section.cards.empty() || file.relation == Relation::kIdentical;
      section.cards.push_back(card_of(file, role_of(group, file)));
      section.cards.back().repeats = is_identical && follows_identical;
      follows_identical = is_identical;
    }
    section.cards.front().is_best = true;
    sections_.push_back(std::move(section));
  }

  std::vector<std::string> folders_;
  DupesOptions options_;
  std::optional<std::string> html_;
  bool json_ = false;
  bool window_ = false;

  std::vector<Section> sections_;
};

const Registration<DupesCommand> kDupesCommand(20, "dupes",
                                               "Group identical files and edited copies");

}  // namespace
}  // namespace akin::cli
