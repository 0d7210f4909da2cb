#pragma once

#include <filesystem>

#include "daemon/file_descriptor.hpp"

namespace akind {

/// What to do about another daemon that serves the same index.
enum class Rival : std::uint8_t { kYield, kReplace };

/// Makes this the one daemon of the index in `data`, for as long as the result stays open. It is
/// empty if it yields to a rival. A rival that no client can reach is replaced in any case.
FileDescriptor lock_instance(const std::filesystem::path& data, Rival rival);

}  // namespace akind
