#include "akin/client.hpp"

#include <mutex>

#include "client/lib/connection.hpp"
#include "client/lib/launch.hpp"
#include "client/lib/programs.hpp"
#include "client/protocol/wire.hpp"
#include "client/protocol/wire/reader.hpp"

namespace akin {
namespace {

using wire::Reader;

/// Enough for an idle connection closed, an old daemon replaced and a change of settings in a row.
constexpr int kMostAttempts = 5;

Error went_away() {
  return {ErrorCode::kNoDaemon, "the daemon went away before it had answered"};
}

/// One request, with its type erased, and how its last attempt went.
struct Exchange {
  std::function<std::string(std::int64_t build)> make_line;
  std::function<void(Reader&)> take_result;
  std::function<void(Reader&)> take_item = {};
  const OnProgress& on_progress;

  std::optional<Error> refusal = {};
  /// The request cannot be made again without repeating them.
  bool has_items = false;
  bool has_progress = false;

  /// Returns true for the result. Passes on what the callbacks throw.
  bool take_reply(std::string_view line) {
    Reader reply(line, Reader::Source::kReply);
    if (reply.top().contains("result")) {
      take_result(reply);
      return true;
    }

    if (reply.top().contains("error")) {
      refusal = reply.read_error();
    } else if (reply.top().contains("progress")) {
      has_progress = true;
      on_progress ? on_progress(reply.read<Progress>("progress")) : void();
    } else if (reply.top().contains("item") && take_item) {
      has_items = true;
      take_item(reply);
    }
    return false;
  }
};

}  // namespace

class Client::Session {
 public:
  void run(Call<Stop>& call) { stop(call.request); }

  template <typename R>
  void run(Call<R>& call) {
    Exchange exchange{
        .make_line = [&](std::int64_t build) { return wire::request_line(call.request, build); },
        .take_result =
            [&](Reader& reply) { call.result = reply.read<typename R::Result>("result"); },
        .on_progress = call.on_progress};
    if (call.on_item) {
      exchange.take_item = [&](Reader& reply) { call.on_item(reply.read<ItemOf<R>>("item")); };
    }
    run(exchange);
  }

  void cancel() {
    const std::lock_guard lock(mutex_);
    cancelled_ = true;
    if (connection_) {
      connection_->interrupt();
    }
  }

 private:
  void run(Exchange& exchange) {
    bool was_dropped = false;
    bool was_outdated = false;

    for (int attempt = 1; !try_once(exchange); ++attempt) {
      if (exchange.has_items || attempt == kMostAttempts) {
        throw exchange.refusal.value_or(went_away());
      }

      switch (exchange.refusal ? exchange.refusal->code() : ErrorCode::kNoDaemon) {
        case ErrorCode::kNoDaemon:
          // A daemon that was at work did not drop an idle connection: it was ended.
          if (std::exchange(was_dropped, true) || exchange.has_progress) {
            throw went_away();
          }
          break;
        case ErrorCode::kStopping:
          await_exit();
          break;
        case ErrorCode::kStopped:
          await_exit();
          throw *exchange.refusal;
        case ErrorCode::kUnsupportedVersion:
        case ErrorCode::kUnknownRequest:
          // systemd may only start the same build again, so leave it to the daemon. That looks
          // whether its own program has been replaced, but only at a connection's first request.
          if (std::exchange(build_, 0) != 0 && is_systemd_service()) {
            set_connection(nullptr);
            break;
          }
          if (!std::exchange(was_outdated, true)) {
            stop({.replace = true});
            break;
          }
          [[fallthrough]];
        default:
          throw *exchange.refusal;
      }
    }
  }

  void stop(const Stop& request) {
    set_connection(no_daemon_runs(places_) ? nullptr : Connection::open(places_));
    if (!connection_) {
      return;
    }

    connection_->send(wire::request_line(request));
    if (const auto line = connection_->receive()) {
      if (Reader reply(*line, Reader::Source::kReply); reply.top().contains("error")) {
        const ErrorCode code = reply.read_error().code();
        if (code != ErrorCode::kStopping && code != ErrorCode::kStopped) {
          throw reply.read_error();
        }
      }
    }
    await_exit();
  }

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
    exchange.has_progress = false;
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

void Client::run(AnyCall call) {
  std::visit([this](auto* typed) { session_->run(*typed); }, call);
}

void Client::cancel() {
  session_->cancel();
}

}  // namespace akin
