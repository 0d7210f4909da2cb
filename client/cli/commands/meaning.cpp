#include "client/cli/command.hpp"
#include "client/cli/output/progress.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/meaning/options.hpp"
#include "client/protocol/wire.hpp"
#include "client/text/phrases.hpp"

namespace akin::cli {
namespace {

constexpr const char* kMeaningDescription =
    R"(With meaning on, akin also knows what a picture shows: it can be searched in
words of any language, and a picture of a dog finds dogs.

'on' downloads a model of 1.5 GB from its publisher, checks it, and keeps a pack
of a quarter of that size. An interrupted download is resumed. It honours
proxies, HF_ENDPOINT and a Hugging Face cache. With --from it opens no
connection, and reads model.safetensors and tokenizer.model in that folder.

'off' erases the pack, and what akin has learned with it.)";

class MeaningCommand final : public Command {
 public:
  Syntax syntax() override {
    return {.usage = "(on [--from DIR] [--dry-run] | off) [--json]",
            .description = kMeaningDescription,
            .parameters = joined({
                options_.parameters(),
                {{"--json", &json_, "", "Print what is fetched, and the progress, as JSON"}},
            }),
            .examples = {"akin meaning on --dry-run", "akin meaning off"}};
  }

  Exit run() override {
    const MeaningSetup setup = options_.setup();
    const MeaningChange change = set_up_meaning(
        setup, [this](const ModelOffer& offer) { show(offer); },
        [this](const Progress& progress) { show(progress); });

    if (json_) {
      print(wire::result_line(change));
    } else if (!setup.on) {
      print(change.changed ? "Meaning is off, and the model is erased.\n"
                           : "Meaning is off already.\n");
    } else if (!setup.dry_run) {
      print(change.changed ? "Meaning is on. Pictures are looked at in the background; 'akin "
                             "status' shows how far that is.\n"
                           : "Meaning is on already.\n");
    }
    return Exit::kDone;
  }

 private:
  void show(const ModelOffer& offer) {
    if (json_) {
      print(wire::item_line(offer));
    } else if (std::exchange(has_offered_, true)) {
      notify("a file that was there is damaged, so akin downloads " + size_phrase(offer.download) +
             " from " + offer.source);
    } else {
      for (const std::string& sentence : offer_sentences(offer)) {
        print(printable(sentence) + "\n");
      }
    }
    flush_output();
  }

  void show(const Progress& progress) const {
    if (json_) {
      print(wire::progress_line(progress));
      flush_output();
    } else if (progress.total == 0) {
      notify(progress.stage);
    } else {
      show_byte_progress(progress);
    }
  }

  MeaningOptions options_;
  bool json_ = false;
  bool has_offered_ = false;
};

const Registration<MeaningCommand> kMeaningCommand(
    95, "meaning", "Turn on or off the search by words and by what pictures show");

}  // namespace
}  // namespace akin::cli
