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

const Registration<WatchCommand> kWatchCommand(40, "watch", "Index folders and keep them current");

constexpr const char* kUnwatchDescription =
    R"(Stops watching the folders, and returns once their paths, signatures and
thumbnails are erased from the index and from the labels of a training. The
pictures are not touched.)";

class UnwatchCommand final : public Command {
 public:
  Syntax syntax() override {
    return {.usage = "DIR...",
            .description = kUnwatchDescription,
            .parameters = {{"", &folders_, "DIR", "A folder that 'akin status' lists", true}}};
  }

  Exit run() override {
    call(Unwatch{paths_from(folders_)});
    return Exit::kDone;
  }

 private:
  std::vector<std::string> folders_;
};

const Registration<UnwatchCommand> kUnwatchCommand(
    50, "unwatch", "Stop watching folders and erase them from the index");

class WaitCommand final : public Command {
 public:
  Syntax syntax() override {
    return {.usage = "[--all]",
            .description = "Returns once every change made before the call is searchable.",
            .parameters = {{"--all", &request_.all, "",
                            "With meaning on, also wait until that is known"}},
            .examples = {"cp new/*.jpg ~/Pictures && akin wait && akin dupes"}};
  }

  Exit run() override {
    call(request_);
    return Exit::kDone;
  }

 private:
  Wait request_;
};

const Registration<WaitCommand> kWaitCommand(60, "wait",
                                             "Return once every change so far is searchable");

}  // namespace
}  // namespace akin::cli
