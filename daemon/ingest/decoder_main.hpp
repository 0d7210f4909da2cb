#pragma once

#include <string_view>

namespace akind {

/// The whole life of a decoder process: answers the jobs that arrive on standard input, a socket,
/// until it closes. `priority` is what Decoder passed on the command line. Gives the exit status.
int run_decoder(std::string_view priority);

}  // namespace akind
