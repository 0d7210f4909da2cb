#pragma once

namespace akind {

/// Confines this process for good: no network, no writing to files, no new programs, no reach
/// into other processes, and a cap on memory. Descriptors that it holds or is sent stay usable.
/// Call it before any thread starts. Throws if the kernel refuses.
void enter_sandbox();

}  // namespace akind
