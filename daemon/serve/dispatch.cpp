#include "daemon/serve/dispatch.hpp"

#include <fcntl.h>
#include <fmt/format.h>

namespace akind {
namespace {

constexpr const char* kOwnProgram = "/proc/self/exe";

std::string error_line(akin::ErrorCode code, const std::string& reason) {
  return akin::wire::error_line({code, reason});
}

}  // namespace

Dispatcher::Dispatcher(const akin::Places& places, Config config, Indexer& indexer, Pool& pool,
                       std::function<void()> stop)
    : places_(places),
      config_(std::move(config)),
      indexer_(indexer),
      pool_(pool),
      stop_(std::move(stop)),
      program_(open(kOwnProgram, O_PATH | O_CLOEXEC)),
      program_path_(std::filesystem::read_symlink(kOwnProgram)),
      build_(akin::wire::build_time(kOwnProgram)) {}

void Dispatcher::converse(Connection& connection) {
  try {
    for (bool is_first = true; !connection.keeps_open(); is_first = false) {
      Caller caller(connection);
      std::string reply;
      try {
        const auto line = connection.read_line();
        if (!line) {
          return;
        }
        reply = answer(*line, is_first, connection, caller);
      } catch (const akin::Error& error) {
        reply = akin::wire::error_line(error);
      } catch (const Stopping&) {
        reply = stopping_line();
      } catch (const HungUp&) {
        return;
      } catch (const std::exception& error) {
        reply = error_line(akin::ErrorCode::kFailed, error.what());
      }
      caller.finish(reply);
    }
  } catch (const HungUp&) {
    // Nobody is left to tell.
  }
  if (connection.keeps_open()) {
    stop_();
  }
}

std::string Dispatcher::stopping_line() const {
  return is_replaced_ ? error_line(akin::ErrorCode::kStopping, Stopping().what())
                      : error_line(akin::ErrorCode::kStopped,
                                   "the daemon was stopped before it had answered");
}

std::string Dispatcher::answer(std::string_view line, bool is_first, Connection& connection,
                               Caller& caller) {
  const akin::Request request = akin::wire::parse_request(line, build_);
  if (is_first && !std::holds_alternative<akin::Stop>(request) && is_superseded()) {
    is_replaced_ = true;
    connection.keep_open();
    throw Stopping();
  }

  if (const auto* stop = std::get_if<akin::Stop>(&request)) {
    is_replaced_ = is_replaced_ || stop->replace;
    connection.keep_open();
  }

  const std::uint64_t generation = indexer_.view()->snapshot().generation();
  try {
    return answer_request(request, {indexer_, pool_, std::bind_front(&Caller::progress, &caller)},
                          caller);
  } catch (const DamagedIndex& error) {
    indexer_.report_damage(generation);
    throw akin::Error(
        akin::ErrorCode::kDamagedIndex,
        fmt::format("the index is damaged ({}) and is being repaired; run 'akin wait', "
                    "then try again",
                    error.what()));
  }
}

/// Whether a daemon started now would be another program, or have other settings. A mistake in the
/// settings throws, so that the user hears of it at once and this daemon goes on watching.
bool Dispatcher::is_superseded() const {
  const auto program = status_of(program_.get());
  const bool is_replaced =
      program && program->links == 0 && access(program_path_.c_str(), X_OK) == 0;
  return Config::read(places_.config) != config_ || is_replaced;
}

}  // namespace akind
