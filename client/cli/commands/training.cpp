#include <fmt/format.h>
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

/// The two ways to name labelled pictures.
struct LabelOptions {
  std::optional<std::string> folder;
  std::optional<std::string> table;

  std::vector<Parameter> parameters() {
    return {{"", &folder, "DIR", "A folder of classes"},
            {"--labels", &table, "CSV", "A table of files and their labels"}};
  }

  /// Of a Train or an Eval. Returns false if neither was given.
  bool fill(auto& request) const {
    if (folder) {
      request.folder = folder_of_classes(*folder);
    } else if (table) {
      request.labels = read_labels(*table);
    }
    return folder || table;
  }
};

constexpr const char* kTrainDescription =
    R"(Learns from labelled pictures what you call similar, and recomputes the hash and
the default ranking of the whole index. Some labels are set aside to measure the
result; if that is worse, the old model stays, unless --method is given.

DIR holds one subfolder for each class. A CSV has the columns path (relative to
the CSV), labels (words) and, optionally, split: rows whose split is "query" are
not learned from.)";

void print_training(const Training& training) {
  print(fmt::format("Trained {} on {} labelled and {} unlabelled pictures.\n", training.method,
                    number_phrase(training.labelled), number_phrase(training.unlabelled)));
  print(fmt::format("Precision of the first {} matches, on {} set aside:\n", training.k,
                    count_phrase(training.held_out, "picture")));

  const auto row = [](const char* ranking, double before, double after) {
    return Row{ranking, fmt::format("{:.3f}", before), fmt::format("{:.3f}", after)};
  };
  print_table("<>",
              {{"ranking", "before", "after"},
               row("default", training.before, training.after),
               row("hash", training.hash_before, training.hash_after)},
              "  ");
  print(training.adopted ? "The new model is in use; 'akin train --reset' undoes that.\n"
                         : "The old model is kept, since the new one is no better.\n");
}

class TrainCommand final : public Command {
 public:
  Syntax syntax() override {
    return {
        .usage = "(DIR | --labels CSV | --reset) [OPTION]...",
        .description = kTrainDescription,
        .parameters = joined(
            {labels_.parameters(),
             {{"--reset", &reset_, "", "Return to the default model"},
              {"--method", &method_, "METHOD", "s3plh, itq or lsh", false, {"s3plh", "itq", "lsh"}},
              {"--json", &json_, "", "Print one JSON object"}}}),
        .exclusive = {{"DIR", "--labels", "--reset"}, {"--reset", "--method"}},
        .examples = {"akin train ~/Pictures/birds", "akin train --labels keywords.csv"},
    };
  }

  Exit run() override {
    Train request;
    request.reset = reset_;
    request.method = method_.value_or("");
    if (!labels_.fill(request) && !reset_) {
      throw Error(ErrorCode::kBadRequest,
                  "train needs DIR, --labels CSV or --reset; see 'akin train --help'");
    }

    const Training training = call(request);
    if (json_) {
      print(wire::json_line(training));
    } else {
      reset_ ? print("The default model is in use.\n") : print_training(training);
    }
    notify_missing(training.missing);
    notify_borrowed(training.borrowed);
    return Exit::kDone;
  }

 private:
  LabelOptions labels_;
  std::optional<std::string> method_;
  bool reset_ = false;
  bool json_ = false;
};

const Registration<TrainCommand> kTrainCommand(100, "train",
                                               "Adapt the ranking to your own idea of similar");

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
        .parameters = joined({labels_.parameters(),
                              {{"--by", &request_.by, "RANKING",
                                "Measure this ranking; \"default\" is the best one"},
                               {"--json", &json_, "", "Print one JSON object, with the curves"},
                               {"--html", &html_, "FILE", "Draw the precision-recall curves"}}}),
        .exclusive = {{"DIR", "--labels"}, {"--json", "--html"}},
        .examples = {"akin eval birds --by default --by hash --by color,shape --html curves.html"},
    };
  }

  Exit run() override {
    std::optional<Page> page(html_);
    if (!labels_.fill(request_)) {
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
  LabelOptions labels_;
  std::optional<std::string> html_;
  bool json_ = false;
};

const Registration<EvalCommand> kEvalCommand(110, "eval", "Measure rankings on labelled pictures");

}  // namespace
}  // namespace akin::cli
