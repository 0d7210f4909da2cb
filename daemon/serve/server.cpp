#include "daemon/serve/server.hpp"

#include <malloc.h>

#include <algorithm>
#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

#include "client/protocol/wire.hpp"
#include "daemon/watch/inotify.hpp"
#include "daemon/watch/stamp.hpp"

namespace akind {
namespace {

namespace asio = boost::asio;
using namespace std::chrono_literals;
using boost::system::error_code;

// Far more than one user's programs need. Past it, the longest silent client makes way.
constexpr std::size_t kMostClients = 256;

// After this many clients at once, the heaps of their threads hold enough to be worth giving back.
constexpr std::size_t kManyClients = 4;

// Long enough for a request to notice that it was interrupted, unless it hangs on a dead share.
constexpr auto kGraceTime = 2s;

// When the process is out of descriptors, the listener stays readable and must not be spun on.
constexpr auto kAcceptPause = 50ms;

}  // namespace

struct Server::State {
  State(FileDescriptor listener, const FileDescriptor& lock_file)
      : acceptor(io, asio::local::stream_protocol(), listener.release()), lock(lock_file) {
    acceptor.native_non_blocking(true);
    signals.async_wait([this](error_code /*error*/, int /*signal*/) { io.stop(); });
    if (FileDescriptor inotify = open_inotify()) {
      inotify_add_watch(inotify.get(), lock.link().c_str(), IN_ATTRIB);
      lock_events.assign(inotify.release());
    }
  }

  void await_client() {
    acceptor.async_wait(asio::socket_base::wait_read, [this](error_code /*error*/) { accept(); });
  }

  // Asio's own accept cannot set close-on-exec, nor leave the socket blocking for its thread.
  void accept() {
    while (
        FileDescriptor socket{accept4(acceptor.native_handle(), nullptr, nullptr, SOCK_CLOEXEC)}) {
      admit(std::move(socket));
    }
    if (errno == EAGAIN) {
      await_client();
    } else {
      pause.expires_after(kAcceptPause);
      pause.async_wait([this](error_code /*error*/) { accept(); });
    }
  }

  void admit(FileDescriptor socket) {
    const std::lock_guard guard(mutex);
    const auto client = clients.emplace(clients.end(), std::move(socket));
    was_busy |= clients.size() >= kManyClients;
    try {
      if (client->is_from_this_user() && make_room(*client)) {
        std::thread([this, client] { serve(client); }).detach();
        return;
      }
    } catch (const std::exception&) {
      // Out of threads, or the client has left: closing the socket is all that can be said.
    }
    clients.erase(client);
  }

  bool make_room(Connection& newcomer) {
    if (clients.size() <= kMostClients) {
      return true;
    }
    const auto silent = std::ranges::min_element(clients, {}, &Connection::blocked_since);
    if (&*silent == &newcomer) {
      newcomer.write(akin::wire::error_line(
          {akin::ErrorCode::kBusy, "the daemon has too many requests under way; try again"}));
      return false;
    }
    silent->interrupt();
    leaving.splice(leaving.end(), clients, silent);
    return true;
  }

  void serve(std::list<Connection>::iterator client) {
    converse(*client);

    const std::lock_guard guard(mutex);
    const bool was_evicted =
        std::ranges::any_of(leaving, [&](const Connection& other) { return &other == &*client; });
    std::list<Connection>& list = was_evicted ? leaving : clients;
    if (client->keeps_open()) {
      kept_open.splice(kept_open.end(), list, client);
    } else {
      list.erase(client);
    }
    if (clients.empty() && std::exchange(was_busy, false)) {
      malloc_trim(0);
    }
    client_left.notify_all();
  }

  /// A daemon whose folder was deleted could be reached by nobody, and would run for good.
  void await_homelessness() {
    lock_events.async_wait(asio::posix::descriptor_base::wait_read, [this](error_code error) {
      std::array<char, 256> events{};
      if (error || read(lock_events.native_handle(), events.data(), events.size()) < 0) {
        return;
      }
      if (const auto status = status_of(lock.get()); status && status->links == 0) {
        io.stop();
      }
      await_homelessness();
    });
  }

  asio::io_context io{1};
  asio::local::stream_protocol::acceptor acceptor;
  asio::signal_set signals{io, SIGTERM, SIGINT};
  asio::steady_timer pause{io};
  asio::posix::stream_descriptor lock_events{io};
  const FileDescriptor& lock;
  std::function<void(Connection&)> converse;

  std::mutex mutex;
  std::condition_variable client_left;
  std::list<Connection> clients;
  /// Those that were interrupted to make room, and whose threads have yet to end.
  std::list<Connection> leaving;
  std::list<Connection> kept_open;
  bool was_busy = false;
};

Server::Server(FileDescriptor listener, const FileDescriptor& lock)
    : state_(std::make_unique<State>(std::move(listener), lock)) {}

Server::~Server() = default;

void Server::run(std::function<void(Connection&)> converse) {
  state_->converse = std::move(converse);
  state_->await_client();
  state_->await_homelessness();
  state_->io.run();
}

void Server::stop() {
  state_->io.stop();
}

bool Server::end_conversations(std::string_view farewell) {
  std::unique_lock lock(state_->mutex);
  for (Connection& client : state_->clients) {
    client.wind_down();
  }
  const bool have_ended = state_->client_left.wait_for(
      lock, kGraceTime, [&] { return state_->clients.empty() && state_->leaving.empty(); });
  for (Connection& client : state_->clients) {
    client.say_farewell(farewell);
  }
  return have_ended;
}

}  // namespace akind
