#include <fmt/core.h>

#include "client/cli/command.hpp"
#include "client/cli/labels.hpp"
#include "client/cli/output/curves.hpp"
#include "client/cli/output/notices.hpp"
#include "client/cli/output/page.hpp"
#include "client/cli/output/progress.hpp"
#include "client/cli/output/table.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/protocol/wire.hpp"
#include "client/text/phrases.hpp"

namespace akin::cli {
namespace {

constexpr const char* kEvalDescription =
    R"(Measures precision at k and mean average precision (mAP). A match is right when
it shares a class or a label with its query.

DIR holds one subfolder for each class. A CSV has the columns path (relative to
the CSV), labels (words) and, optionally, split: rows whose split is "query" are
then the only queries.)";

void print_rankings(const std::vector<RankingQuality>& rankings) {
  std::vector<Row> rows = {{"ranking"}};
  for (const PrecisionAt& at : rankings.at(0).precision) {
    rows[0].push_back(fmt::format("P@{}", at.k));
  }
  rows[0].emplace_back("  mAP");

  for (const RankingQuality& ranking : rankings) {
    Row& row = rows.emplace_back(Row{printable(ranking.by)});
    for (const PrecisionAt& at : ranking.precision) {
      row.push_back(fmt::format("{:.3f}", at.precision));
    }
    row.push_back(fmt::format("{:.3f}", ranking.map));
  }
  print_table(std::string("<").append(rankings[0].precision.size(), '>'), rows);
}

class EvalCommand final : public Command {
 public:
  Syntax syntax() override {
    return {
        .usage = "(DIR | --labels CSV) [OPTION]...",
        .description = kEvalDescription,
        .parameters =
            {
                {"", &folder_, "DIR", "A folder of classes"},
                {"--labels", &labels_, "CSV", "A table of files and their labels"},
                {"--by", &request_.by, "RANKING",
                 "Measure this ranking; \"default\" is the best one"},
                {"--json", &json_, "", "Print one JSON object, with the curves"},
                {"--html", &html_, "FILE", "Draw the precision-recall curves"},
            },
        .exclusive = {{"DIR", "--labels"}, {"--json", "--html"}},
        .examples = {"akin eval birds --by default --by hash --by color,shape --html curves.html"},
    };
  }

  Exit run() override {
    std::optional<Page> page;
    if (html_) {
      page.emplace(*html_);
    }
    if (folder_) {
      request_.folder = folder_of_classes(*folder_);
    } else if (labels_) {
      request_.labels = read_labels(*labels_);
    } else {
      throw Error(ErrorCode::kBadRequest, "eval needs DIR or --labels CSV; see 'akin eval --help'");
    }

    const Evaluation evaluation = call(request_);
    const std::string scope =
        fmt::format("{} as queries, among {}", count_phrase(evaluation.queries, "picture"),
                    number_phrase(evaluation.pictures));
    if (json_) {
      print(wire::json_line(evaluation));
    } else if (page) {
      write_curves(*page, scope, evaluation);
    } else {
      print(scope + "\n");
      print_rankings(evaluation.rankings);
    }
    notify_missing(evaluation.missing);
    notify_borrowed(evaluation.borrowed);
    return Exit::kDone;
  }

 private:
  Eval request_;
  std::optional<std::string> folder_;
  std::optional<std::string> labels_;
  std::optional<std::string> html_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_eval() {
  return std::make_unique<EvalCommand>();
}

}  // namespace akin::cli
