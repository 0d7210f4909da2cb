#pragma once

#include <cstdint>
#include <filesystem>

namespace sig {

/// Where the codec modules are: lib/akin, beside the folder that holds this program.
const std::filesystem::path& module_folder();

/// Changes when a module is installed, replaced or removed.
std::uint64_t modules_version();

}  // namespace sig
