#include "client/cli/output/plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "client/cli/output/table.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/protocol/wire.hpp"
#include "client/text/phrases.hpp"

namespace akin::cli {
namespace {

/// About two screens.
constexpr std::uint64_t kMostFilesListed = 100;
/// More folders than these are summed up once more, by tree.
constexpr std::size_t kMostFoldersAtAGlance = 10;
constexpr std::size_t kMostStandInFolders = 2;
constexpr std::size_t kMostReasons = 20;

/// A file that goes, went or came back.
struct FileLine {
  Path path;
  std::uint64_t size = 0;
  bool companion = false;
  std::optional<Path> instead;
  std::optional<Path> to = {};
  std::optional<Path> from = {};
  AKIN_FIELDS(path, size, companion, instead, to, from);
};

struct ProblemLine {
  Path left;
  std::string reason;
  AKIN_FIELDS(left, reason);
};

/// Paths are long, and start alike.
class PlanPrinter {
 public:
  explicit PlanPrinter(Path top) : top_(std::move(top)) {
    if (top_.has_relative_path()) {
      print("In " + shown_path(top_) + ":\n\n");
    }
  }

  void print_files(const tidy::FolderSummary& summary) const {
    print(fmt::format("From {}: {}\n", folder_name(summary.folder), summary.amount.phrase()));
    std::vector<Row> rows;
    for (const tidy::Item* item : summary.items) {
      rows.push_back({printable(Path(item->file.path).filename().native()),
                      size_phrase(item->file.size),
                      item->is_companion() ? "goes with its picture" : stand_in_phrase(*item)});
    }
    print_table("<>", rows, "  ");
    print("\n");
  }

  void print_folders(const char* heading, std::span<const tidy::FolderSummary> summaries) const {
    std::vector<Row> rows{{"Files", "Size", heading, "What stays is in"}};
    for (const tidy::FolderSummary& summary : summaries) {
      rows.push_back({number_phrase(summary.amount.files()), size_phrase(summary.amount.bytes),
                      folder_name(summary.folder), stand_in_folders(summary)});
    }
    print_table(">><", rows);
    print("\n");
  }

 private:
  std::string name_of(const Path& path) const {
    return printable((top_.has_relative_path() ? path.lexically_relative(top_) : path).native());
  }

  std::string folder_name(const Path& folder) const { return name_of(folder) + "/"; }

  std::string stand_in_phrase(const tidy::Item& item) const {
    const tidy::KnownFile& kept = item.stand_ins.front();
    return (kept.content == item.file.content ? "identical to " : "a copy of ") +
           name_of(kept.path);
  }

  std::string stand_in_folders(const tidy::FolderSummary& summary) const {
    const auto& all = summary.instead;
    std::vector<std::string> names;
    for (const auto& [folder, count] :
         std::span(all).first(std::min(all.size(), kMostStandInFolders))) {
      names.push_back(folder_name(folder) +
                      (all.size() > 1 ? " (" + number_phrase(count) + ")" : ""));
    }
    const std::size_t more = all.size() - names.size();
    return list_phrase(names) + (more > 0 ? " and " + number_phrase(more) + " more" : "");
  }

  Path top_;
};

}  // namespace

void print_plan(const tidy::Plan& plan, bool lists_all) {
  const PlanPrinter printer(tidy::common_folder(plan));
  const std::vector<tidy::FolderSummary> folders = tidy::by_folder(plan);
  if (lists_all || tidy::total_of(plan).files() <= kMostFilesListed) {
    for (const tidy::FolderSummary& folder : folders) {
      printer.print_files(folder);
    }
  } else {
    printer.print_folders("From (--verbose names the files)", folders);
  }

  const std::vector<tidy::FolderSummary> trees = tidy::by_tree(plan);
  if (folders.size() > kMostFoldersAtAGlance && trees.size() <= folders.size() / 2) {
    printer.print_folders("In all, from", trees);
  }
}

void print_json(const tidy::Plan& plan) {
  for (const tidy::Step& step : plan.steps) {
    for (const tidy::Item& item : step.items) {
      FileLine line{item.file.path, item.file.size, item.is_companion(), {}};
      if (!item.stand_ins.empty()) {
        line.instead = item.stand_ins.front().path;
      }
      print(wire::json_line(line));
    }
  }
}

void print_json(std::span<const tidy::Move> moves, bool are_back) {
  for (const tidy::Move& move : moves) {
    FileLine line{move.from, move.size, move.is_companion(), move.instead};
    (are_back ? line.from : line.to) = move.to;
    print(wire::json_line(line));
  }
}

void print_json(std::span<const tidy::Problem> problems) {
  for (const tidy::Problem& problem : problems) {
    print(wire::json_line(ProblemLine{problem.path, problem.reason}));
  }
}

void notify_problems(std::span<const tidy::Problem> problems, std::string_view outcome) {
  std::map<std::string_view, std::uint64_t> counts;
  std::vector<const tidy::Problem*> examples;
  for (const tidy::Problem& problem : problems) {
    if (++counts[problem.reason] == 1) {
      examples.push_back(&problem);
    }
  }

  std::uint64_t untold = problems.size();
  for (const tidy::Problem* example :
       std::span(examples).first(std::min(examples.size(), kMostReasons))) {
    const std::uint64_t count = counts[example->reason];
    const std::string others = count > 1 ? " (likewise " + number_phrase(count - 1) + " more)" : "";
    notify(fmt::format("{} {}: {}{}", outcome, example->path.native(), example->reason, others));
    untold -= count;
  }
  if (untold > 0) {
    notify(fmt::format("{} {} more; --json lists them", outcome, number_phrase(untold)));
  }
}

}  // namespace akin::cli
