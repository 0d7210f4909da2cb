#include "akin/client.hpp"

#include <mutex>

#include "client/lib/connection.hpp"
#include "client/lib/launch.hpp"
#include "client/lib/programs.hpp"
#include "client/protocol/requests.hpp"
#include "client/protocol/wire.hpp"

namespace akin {
namespace {

/// Enough for an idle connection closed, an old daemon replaced and someone's `akin stop` in a row.
constexpr int kMostAttempts = 5;

Error went_away() {
  return {ErrorCode::kNoDaemon, "the daemon went away before it had answered"};
}

}  // namespace

class Client::Session {
 public:
  /// One request, with its type erased.
  struct Exchange {
    std::function<std::string(std::int64_t build)> make_line;
    /// Returns true for the result. Passes on what the callbacks throw.
    std::function<bool(std::string_view line)> take_reply;
    /// Set by take_reply(), in place of a result.
    std::optional<Error> refusal = {};
    /// Set by take_reply(): the request cannot be made again without repeating them.
    bool has_items = false;
  };

  void run(Exchange& exchange) {
    bool was_dropped = false;
    bool was_outdated = false;

    for (int attempt = 1; !try_once(exchange); ++attempt) {
      if (exchange.has_items || attempt == kMostAttempts) {
        throw exchange.refusal.value_or(went_away());
      }

      switch (exchange.refusal ? exchange.refusal->code() : ErrorCode::kNoDaemon) {
        case ErrorCode::kNoDaemon:
          if (std::exchange(was_dropped, true)) {
            throw went_away();
          }
          break;
        case ErrorCode::kStopping:
          await_exit();
          break;
        case ErrorCode::kUnsupportedVersion:
        case ErrorCode::kUnknownRequest:
          // systemd may only start the same build again, so leave it to the daemon. That looks
          // whether its own program has been replaced, but only at a connection's first request.
          if (std::exchange(build_, 0) != 0 && is_systemd_service()) {
            set_connection(nullptr);
            break;
          }
          if (!std::exchange(was_outdated, true)) {
            stop();
            break;
          }
          [[fallthrough]];
        default:
          throw *exchange.refusal;
      }
    }
  }

  void stop() {
    set_connection(no_daemon_runs(places_) ? nullptr : Connection::open(places_));
    if (!connection_) {
      return;
    }

    connection_->send(wire::request_line(Stop()));
    if (const auto line = connection_->receive()) {
      const auto reply = wire::parse_reply<Stop>(*line);
      const Error* refusal = std::get_if<Error>(&reply);
      if (refusal != nullptr && refusal->code() != ErrorCode::kStopping) {
        throw *refusal;
      }
    }
    await_exit();
  }

  void cancel() {
    const std::lock_guard lock(mutex_);
    cancelled_ = true;
    if (connection_) {
      connection_->interrupt();
    }
  }

 private:
  /// False if the daemon refused, or hung up.
  bool try_once(Exchange& exchange) {
    const std::string request = exchange.make_line(build_);
    if (request.size() > kMaxRequestBytes) {
      throw Error(ErrorCode::kTooLarge, "the request is past the limit of " +
                                            std::to_string(kMaxRequestBytes >> 20) + " MiB");
    }
    if (!connection_) {
      connect();
    }

    exchange.refusal.reset();
    try {
      connection_->send(request);
      while (const auto line = connection_->receive()) {
        if (exchange.take_reply(*line)) {
          return true;
        }
        if (exchange.refusal) {
          return false;
        }
      }
    } catch (...) {
      // The rest of this answer must not be taken for the next one.
      set_connection(nullptr);
      throw;
    }
    set_connection(nullptr);
    return false;
  }

  void connect() {
    set_connection(Connection::open(places_));
    if (!connection_ && is_systemd_service() && start_service()) {
      set_connection(Connection::open(places_));
    }
    // A service that failed to start has told only the journal why. This tells the user.
    for (int attempt = 0; !connection_ && attempt < kMostAttempts; ++attempt) {
      start_daemon(daemon_);
      set_connection(Connection::open(places_));
    }
    if (!connection_) {
      throw Error(ErrorCode::kNoDaemon, "no daemon listens at " + places_.socket.native());
    }
  }

  void await_exit() {
    connection_->await_exit();
    set_connection(nullptr);
  }

  /// Every path by which a cancelled call could go on leads through here.
  void set_connection(std::unique_ptr<Connection> connection) {
    const std::lock_guard lock(mutex_);
    if (cancelled_) {
      connection_.reset();
      throw Error(ErrorCode::kCancelled, "the request was cancelled");
    }
    connection_ = std::move(connection);
  }

  const Places places_ = Places::from_environment();
  const Path daemon_ = program_folder() / "akind";
  std::int64_t build_ = wire::build_time(daemon_.c_str());

  /// Guards changes to the two below against cancel().
  std::mutex mutex_;
  std::unique_ptr<Connection> connection_;
  bool cancelled_ = false;
};

Client::Client() : session_(std::make_unique<Session>()) {}
Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

template <typename R>
typename R::Result Client::call(const R& request, const OnProgress& on_progress,
                                const OnItem<R>& on_item) {
  typename R::Result result;
  if constexpr (std::is_same_v<R, Stop>) {
    session_->stop();
    return result;
  }

  Session::Exchange exchange;
  exchange.make_line = [&](std::int64_t build) { return wire::request_line(request, build); };
  exchange.take_reply = [&](std::string_view line) {
    auto reply = wire::parse_reply<R>(line);
    if (auto* last = std::get_if<typename R::Result>(&reply)) {
      result = std::move(*last);
      return true;
    }

    if (const auto* refusal = std::get_if<Error>(&reply)) {
      exchange.refusal = *refusal;
    } else if (auto* listed = std::get_if<wire::Listed<ItemOf<R>>>(&reply); listed && on_item) {
      exchange.has_items = true;
      on_item(std::move(listed->item));
    } else if (const auto* progress = std::get_if<Progress>(&reply); progress && on_progress) {
      on_progress(*progress);
    }
    return false;
  };
  session_->run(exchange);
  return result;
}

void Client::cancel() {
  session_->cancel();
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): a type cannot be put in parentheses.
#define AKIN_CALL(R) template R::Result Client::call(const R&, const OnProgress&, const OnItem<R>&)
AKIN_FOR_EACH_REQUEST(AKIN_CALL);

}  // namespace akin
