#pragma once

#include <initializer_list>

namespace akin::cli {

/// Passes over those that are ignored, as nohup and a shell's background jobs have them.
void handle_signals(std::initializer_list<int> signals, void (*handler)(int));

/// From here on, the first Ctrl-C, SIGHUP or SIGTERM only sets is_interrupted(), so that work can
/// end in order. The second ends the process.
void catch_interruptions();
bool is_interrupted();

}  // namespace akin::cli
