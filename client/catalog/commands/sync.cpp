#include <fmt/format.h>

#include <chrono>
#include <thread>

#include "client/catalog/commands/options.hpp"
#include "client/catalog/mirror.hpp"
#include "client/cli/command.hpp"
#include "client/cli/output/notices.hpp"
#include "client/cli/output/progress.hpp"
#include "client/cli/output/terminal.hpp"

namespace akin::catalog {
namespace {

using namespace std::chrono_literals;

constexpr const char* kSyncDescription =
    R"(Mirrors this machine's index into the catalogue, under its host name, and then
follows it. Paths, capture times, GPS positions, cameras and small thumbnails
leave the machine; borrowed folders never do. What leaves the index is deleted
from the catalogue.

It carries on where it was after a kill or a lost connection. After 'akin stop'
it waits until something else starts the daemon.)";

// With nothing to store, the catalogue is told this often that the host is still there.
constexpr double kHeartbeatSeconds = 30;

// The pause after a failure doubles from the first of these up to the second.
constexpr std::chrono::milliseconds kFirstPause = 250ms;
constexpr std::chrono::milliseconds kLongestPause = 8s;

// --once gives up after so many in a row, which take half a minute: a server restarts in less.
constexpr int kMostFailures = 8;

class SyncCommand final : public cli::Command {
 public:
  Syntax syntax() override {
    return {
        .usage = "[--once] [--database URL] [--host NAME]",
        .description = kSyncDescription,
        .parameters = joined({{{"--once", &once_, "", "Return when the catalogue is up to date"}},
                              options_.parameters()}),
        .examples = {"akin-catalog sync --once --database postgresql://db/photos"}};
  }

  cli::Exit run() override {
    host_ = options_.host();
    while (!try_to_sync()) {
      std::this_thread::sleep_for(std::min(kLongestPause, kFirstPause * (1 << failures_)));
      failures_ = std::min(failures_ + 1, kMostFailures);
    }
    cli::print(fmt::format("{} is up to date: stored {}, removed {}.\n", host_,
                           count_phrase(done_.stored, "file"), number_phrase(done_.removed)));
    return cli::Exit::kDone;
  }

 private:
  /// False after a failure that may pass.
  bool try_to_sync() {
    try {
      sync();
      return true;
    } catch (const Error& error) {
      if (!once_ && error.code() == ErrorCode::kStopped) {
        await_daemon();
        return false;
      }
      if (!is_worth_retrying(error)) {
        throw;
      }
      if (std::exchange(last_failure_, error.what()) != error.what()) {
        cli::notify(last_failure_ + "; trying again");
      }
      return false;
    }
  }

  bool is_worth_retrying(const Error& error) const {
    if (once_ && (!has_connected_ || failures_ == kMostFailures)) {
      return false;
    }
    // A server that has let us in before may only have too many clients for now.
    return dynamic_cast<const Interruption*>(&error) != nullptr ||
           (is_connecting_ && has_connected_) || error.code() == ErrorCode::kNoDaemon ||
           error.code() == ErrorCode::kStopping || error.code() == ErrorCode::kBusy ||
           error.code() == ErrorCode::kDamagedIndex;
  }

  void sync() {
    is_connecting_ = true;
    Mirror mirror(options_.database(), host_, [this](Database& database) { introduce(database); });
    is_connecting_ = false;
    has_connected_ = true;

    if (once_) {
      cli::call(Wait{});
      total_ = cli::call(Status{}).indexed;
    }
    do {
      mirror.catch_up(once_ ? 0 : kHeartbeatSeconds, [this](const RowCounts& page) { note(page); });
    } while (!once_);
  }

  void note(const RowCounts& page) {
    failures_ = 0;
    if (!std::exchange(last_failure_, "").empty()) {
      cli::notify("carrying on");
    }
    done_.stored += page.stored;
    done_.removed += page.removed;
    if (once_) {
      cli::show_progress({.stage = "storing", .done = done_.stored, .total = total_});
    }
  }

  void introduce(Database& database) const {
    cli::notify(fmt::format(
        "the paths, capture times, GPS positions, cameras and small thumbnails of the watched "
        "and imported pictures now leave this machine for {}, under the name {}. Borrowed folders "
        "never do",
        database.description(), host_));
    for (const Host& other : list_hosts(database)) {
      if (other.name != host_ && other.owner == this_index()) {
        cli::notify(
            fmt::format("if {} was this machine's name before, drop its rows with: "
                        "akin-catalog forget {}",
                        other.name, cli::shell_word(other.name)));
        break;
      }
    }
  }

  static void await_daemon() {
    cli::notify("the daemon was stopped; waiting until it runs again");
    while (no_daemon_runs(Places::from_environment())) {
      std::this_thread::sleep_for(kFirstPause);
    }
  }

  CommonOptions options_;
  bool once_ = false;

  std::string host_;
  RowCounts done_;
  std::uint64_t total_ = 0;
  bool is_connecting_ = false;
  bool has_connected_ = false;
  int failures_ = 0;
  std::string last_failure_;
};

const cli::Registration<SyncCommand> kSyncCommand(20, "sync",
                                                  "Mirror this machine's index, and follow it");

}  // namespace
}  // namespace akin::catalog
