#pragma once

#include <functional>
#include <memory>

#include "akin/protocol.hpp"

#pragma GCC visibility push(default)

namespace akin {

using OnProgress = std::function<void(const Progress&)>;

template <typename R>
using OnItem = std::function<void(ItemOf<R>)>;

/// A way to the daemon that Places::from_environment() names. It connects at the first call, and
/// starts the daemon if none runs. One thread at a time may call; use a Client for each thread.
class Client {
 public:
  Client();
  Client(Client&&) noexcept;
  Client& operator=(Client&&) noexcept;
  ~Client();

  /// Sends any alternative of Request, and waits for its result. Throws Error. The callbacks run on
  /// this thread; one that throws cancels the request.
  ///
  /// Stop never starts a daemon, and returns when the one that ran has exited.
  template <typename R>
  typename R::Result call(const R& request, const OnProgress& on_progress = {},
                          const OnItem<R>& on_item = {}) {
    Call<R> pending{request, on_progress, on_item, {}};
    run(&pending);
    return std::move(pending.result);
  }

  /// Makes the call in progress, and every later one, throw ErrorCode::kCancelled. Any thread may
  /// do this.
  void cancel();

 private:
  template <typename R>
  struct Call {
    const R& request;
    const OnProgress& on_progress;
    const OnItem<R>& on_item;
    typename R::Result result;
  };

  template <typename... R>
  static std::variant<Call<R>*...> any_call(const std::variant<R...>&);
  using AnyCall = decltype(any_call(Request()));

  void run(AnyCall call);

  class __attribute__((visibility("hidden"))) Session;
  std::unique_ptr<Session> session_;
};

}  // namespace akin

#pragma GCC visibility pop
