#include "client/cli/command.hpp"
#include "client/cli/output/progress.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/protocol/wire.hpp"
#include "client/text/arguments.hpp"
#include "client/text/phrases.hpp"

namespace akin::cli {
namespace {

constexpr const char* kKeepDescription =
    R"(Decides that these files stay. They are never called redundant or tidied away,
and dupes and series no longer show a group that has no other file.

The decision follows a file when it is renamed, moved or edited in its place,
and outlives the index. A new copy of the file is still reported.)";

class KeepCommand final : public Command {
 public:
  Syntax syntax() override {
    return {
        .usage = "(FILE... | --forget FILE... | --list [--json])",
        .description = kKeepDescription,
        .parameters = {{"", &files_, "FILE", "A picture that is not to be offered again"},
                       {"--forget", &forget_, "", "Take the decision back for these files"},
                       {"--list", &list_, "", "List the files that are kept"},
                       {"--json", &json_, "", "With --list, print one JSON object for each"}},
        .exclusive = {{"--list", "--forget"}, {"--list", "FILE"}, {"--json", "FILE"}},
        .examples = {"akin keep beach1.jpg beach2.jpg", "akin keep --list",
                     "akin keep --forget beach2.jpg"},
    };
  }

  Exit run() override {
    if (list_) {
      return list();
    }
    if (files_.empty()) {
      throw Error(ErrorCode::kBadRequest, "name a FILE, or give --list; see 'akin keep --help'");
    }
    call(Keep{paths_from(files_), forget_});
    print(count_phrase(files_.size(), "file") +
          (forget_ ? " may be offered again.\n" : " will not be offered again.\n"));
    return Exit::kDone;
  }

 private:
  Exit list() const {
    bool has_any = false;
    call(Kept{}, [&](const KeptFile& file) {
      print(json_ ? wire::json_line(file)
                  : shown_path(file.path) + (file.found ? "\n" : "  (not found)\n"));
      has_any = true;
    });
    if (!has_any) {
      notify("no file is kept");
    }
    return has_any ? Exit::kDone : Exit::kNothingFound;
  }

  std::vector<std::string> files_;
  bool forget_ = false;
  bool list_ = false;
  bool json_ = false;
};

const Registration<KeepCommand> kKeepCommand(25, "keep", "Never offer these files again");

}  // namespace
}  // namespace akin::cli
