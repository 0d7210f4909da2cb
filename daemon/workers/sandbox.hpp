#pragma once

#include <cstdint>

namespace akind {

/// What a decoder may allocate: sig::kMaxWholePictureBytes, and room for the codecs themselves.
inline constexpr std::uint64_t kMaxDecoderBytes = 2'000'000'000;

/// Confines this process for good: no network, no writing to files, no new programs, no reach
/// into other processes, no core dumps, and a cap on memory. Where the kernel has Landlock, only
/// the system's libraries and the codec modules can be opened. Descriptors that it holds or is
/// sent stay usable. A forbidden call fails with an error and does not end the process, since
/// libraries probe for much that they can do without.
/// Call it before any thread starts. Throws if the kernel refuses.
void enter_sandbox();

}  // namespace akind
