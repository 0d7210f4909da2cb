#include <fmt/core.h>

#include "client/cli/command.hpp"
#include "client/cli/labels.hpp"
#include "client/cli/output/notices.hpp"
#include "client/cli/output/progress.hpp"
#include "client/cli/output/table.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/protocol/wire.hpp"
#include "client/text/phrases.hpp"

namespace akin::cli {
namespace {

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
        .parameters =
            {
                {"", &folder_, "DIR", "A folder of classes"},
                {"--labels", &labels_, "CSV", "A table of files and their labels"},
                {"--reset", &reset_, "", "Return to the default model"},
                {"--method",
                 &method_,
                 "METHOD",
                 "s3plh, itq or lsh",
                 false,
                 {"s3plh", "itq", "lsh"}},
                {"--json", &json_, "", "Print one JSON object"},
            },
        .exclusive = {{"DIR", "--labels", "--reset"}, {"--reset", "--method"}},
        .examples = {"akin train ~/Pictures/birds", "akin train --labels keywords.csv"},
    };
  }

  Exit run() override {
    Train request;
    request.reset = reset_;
    request.method = method_.value_or("");
    if (folder_) {
      request.folder = folder_of_classes(*folder_);
    } else if (labels_) {
      request.labels = read_labels(*labels_);
    } else if (!reset_) {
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
  std::optional<std::string> folder_;
  std::optional<std::string> labels_;
  std::optional<std::string> method_;
  bool reset_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_train() {
  return std::make_unique<TrainCommand>();
}

}  // namespace akin::cli
