#pragma once

#include <span>

#include "daemon/index/attributes.hpp"

namespace akind {

/// If `arguments` are those that Worker starts this program with, answers the jobs that arrive on
/// standard input, a socket, until it closes, and exits. Else it returns at once.
void run_if_worker(std::span<char*> arguments,
                   const Attributes& (*attributes)() = standard_attributes);

}  // namespace akind
