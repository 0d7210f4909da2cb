#include "client/cli/find_command.hpp"
#include "client/cli/output/progress.hpp"
#include "client/cli/window.hpp"
#include "client/protocol/wire.hpp"

namespace akin::cli {
namespace {

constexpr const char* kFindDescription =
    R"(Lists the indexed pictures that look like the examples: identical files first,
then edited copies, then look-alikes. An example is a path, a file:// URI, or -
for standard input. Several examples make one query.

After 'akin meaning on', matches also show the same kind of thing, and --words
searches by a description, with or without examples. Pictures that do not fit
the words are left out, unless --min-score sets a limit of its own.

Filters narrow the search before it is ranked. A picture's date is that of its
capture, or else of its file. --after counts from the start of its DATE, and
--before up to the start of its own; given one DATE, the two mean all of it.

A RANKING is look or meaning, or is built from color, texture, shape and hash:
  color+texture+shape   one mixed distance, their sum
  color,shape           by colour, and ties by shape
  color:200,shape       the 200 nearest in colour, ordered by shape)";

class LocalFindCommand final : public FindCommand {
 public:
  LocalFindCommand() : FindCommand("akin find") {}

  Syntax syntax() override {
    Syntax syntax = common_syntax();
    syntax.description = kFindDescription;
    syntax.parameters.push_back({"--window", &window_, "", "Show the matches in a window"});
    syntax.exclusive.front().emplace_back("--window");
    syntax.exclusive.push_back({"--each", "--window"});
    syntax.examples = {"akin find photo.jpg --in ~/Pictures",
                       "akin find --words 'a dog on a beach' --after 2019",
                       "akin find beach1.jpg beach2.jpg --unlike pool.jpg -n 50",
                       "akin find photo.jpg --after 2019-05 --min-side 200 --offline",
                       "akin find logo.png --by shape -0 | xargs -0 ls -l"};
    return syntax;
  }

  Exit run() override {
    if (window_) {
      open_window(wire::request_line(options_.request(examples_, /*is_for_window=*/true)));
    }
    return FindCommand::run();
  }

 private:
  Answer answer(const Find& request, std::vector<Preview>* /*previews*/) override {
    return call(client_ ? *client_ : client_.emplace(), request);
  }

  void answer_each(const FindEach& request, std::vector<Preview>* /*previews*/,
                   const std::function<void(const Finding&)>& hand_on) override {
    call(client_ ? *client_ : client_.emplace(), request, hand_on);
  }

  void notify_omissions(const Omissions& omissions) const override {
    omissions.notify("add --offline, or see 'akin status'");
  }

  bool window_ = false;
  std::optional<Client> client_;
};

const Registration<LocalFindCommand> kFindCommand(
    10, "find", "List the pictures like an example, or that fit some words");

}  // namespace
}  // namespace akin::cli
