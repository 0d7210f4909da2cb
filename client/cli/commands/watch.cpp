#include "client/cli/command.hpp"
#include "client/cli/output/progress.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/text/arguments.hpp"
#include "client/text/phrases.hpp"

namespace akin::cli {
namespace {

constexpr const char* kWatchDescription =
    R"(Indexes the pictures below the folders in the background, and from then on
follows every change. Hidden folders, trash and thumbnail caches are left out.
The list of folders outlasts a restart.)";

class WatchCommand final : public Command {
 public:
  Syntax syntax() override {
    return {
        .usage = "[--wait] DIR...",
        .description = kWatchDescription,
        .parameters =
            {
                {"", &folders_, "DIR", "A folder to keep indexed", true},
                {"--wait", &wait_, "", "Return only when it is all searchable"},
            },
        .examples = {"akin watch --wait ~/Pictures /mnt/archive"},
    };
  }

  Exit run() override {
    Client client;
    call(client, Watch{paths_from(folders_)});
    if (!wait_) {
      notify("indexing in the background; 'akin status' shows how far it is");
      return Exit::kDone;
    }

    call(client, Wait());
    const DaemonStatus status = call(client, Status());
    notify(count_phrase(status.indexed, "picture") + " in the index");
    if (status.skipped > 0) {
      notify(count_phrase(status.skipped, "file") +
             " could not be read; 'akin status --skipped' says why");
    }
    for (const std::string& problem : status.problems) {
      notify(problem);
    }
    return Exit::kDone;
  }

 private:
  std::vector<std::string> folders_;
  bool wait_ = false;
};

}  // namespace

std::unique_ptr<Command> make_watch() {
  return std::make_unique<WatchCommand>();
}

}  // namespace akin::cli
