#include <fmt/format.h>

#include "client/catalog/commands/options.hpp"
#include "client/catalog/search.hpp"
#include "client/cli/find_command.hpp"
#include "client/cli/output/progress.hpp"
#include "client/cli/output/terminal.hpp"

namespace akin::catalog {
namespace {

constexpr const char* kFindDescription =
    R"(Lists the pictures of every machine that look like the examples, as 'akin find'
does for one: identical files first, then edited copies, then look-alikes. Each
is written HOST:PATH. The examples are files on this machine.

--words needs meaning to be on here, and finds the pictures of the machines that
have it on. Rankings use the built-in model, whatever a machine was trained on.

Some copies, as of a page or a drawing, can be told only from the files. If this
machine cannot read both, such a match is called similar, and may be a copy.)";

class CatalogFindCommand final : public cli::FindCommand {
 public:
  CatalogFindCommand() : FindCommand("akin-catalog find") {}

  Syntax syntax() override {
    Syntax syntax = common_syntax();
    syntax.description = kFindDescription;
    for (Parameter& parameter : syntax.parameters) {
      const std::string_view label = parameter.label();
      parameter.help = label == "--in"        ? "Keep only matches below DIR, on any machine"
                       : label == "--count"   ? "List this many matches (20)"
                       : label == "--offline" ? "Changes nothing: unplugged drives are not mirrored"
                                              : parameter.help;
    }
    syntax.parameters = joined({syntax.parameters,
                                {{"--on", &only_, "HOST", "Keep only matches on this machine"}},
                                common_.parameters()});
    syntax.examples = {"akin-catalog find photo.jpg",
                       "akin-catalog find photo.jpg --on nas --after 2019 --json"};
    return syntax;
  }

  cli::Exit run() override {
    // Before any example, so that --each does not fail on every one.
    if (!examples_.empty() || options_.words) {
      search_ = std::make_unique<Search>(common_.database(), common_.host(), only_);
    }
    return FindCommand::run();
  }

 private:
  Answer answer(const Find& request, std::vector<Preview>* previews) override {
    OnItem<RankRecords> keep;
    if (previews != nullptr) {
      keep = [previews](Preview preview) { previews->push_back(std::move(preview)); };
    }
    try {
      Answer found = search_->find(request, cli::show_progress, keep);
      cli::erase_progress();
      return found;
    } catch (const Interruption& lost) {
      // As when the daemon is gone, the further examples would fare no better.
      throw Error(ErrorCode::kNoDaemon, lost.what());
    }
  }

  void notify_omissions(const cli::Omissions& omissions) const override {
    for (const Host& host : search_->passed_over()) {
      cli::notify(host.name + " was not searched, as another release of akin made its rows");
    }
    std::vector<std::string> behind;
    for (const Host& host : search_->searched()) {
      if (!host.is_current || host.pending > 0) {
        behind.push_back(host.name);
      }
    }
    if (!behind.empty()) {
      cli::notify(
          fmt::format("this may be incomplete, as more is to come from {}; see "
                      "'akin-catalog status'",
                      list_phrase(behind)));
    }
    if (omissions.uncovered > 0) {
      cli::notify(count_phrase(omissions.uncovered, "file") +
                  " not searched, as their meaning is not known; see 'akin-catalog status'");
    }
  }

  CommonOptions common_;
  std::vector<std::string> only_;
  std::unique_ptr<Search> search_;
};

const cli::Registration<CatalogFindCommand> kFindCommand(30, "find",
                                                         "Search the pictures of every machine");

}  // namespace
}  // namespace akin::catalog
