#include "client/cli/signals.hpp"

#include <csignal>

namespace akin::cli {
namespace {

volatile std::sig_atomic_t has_signal = 0;

}  // namespace

void handle_signals(std::initializer_list<int> signals, void (*handler)(int)) {
  for (const int number : signals) {
    if (std::signal(number, handler) == SIG_IGN) {
      std::signal(number, SIG_IGN);
    }
  }
}

void catch_interruptions() {
  handle_signals({SIGHUP, SIGINT, SIGTERM}, [](int received) {
    has_signal = 1;
    std::signal(received, SIG_DFL);
  });
}

bool is_interrupted() {
  return has_signal != 0;
}

}  // namespace akin::cli
