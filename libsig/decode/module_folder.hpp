#pragma once

#include <cstdint>
#include <filesystem>

namespace sig {

/// Where the modules are: lib/akin, beside the folder that holds this program.
const std::filesystem::path& module_folder();

/// Loads the module called `name`, unless it is loaded already. Null if that fails; see dlerror().
const void* find_in_module(const char* name, const char* symbol);

/// Changes when a module is installed, replaced or removed.
std::uint64_t modules_version();

}  // namespace sig
