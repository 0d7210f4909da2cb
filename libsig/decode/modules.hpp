#pragma once

#include <filesystem>

namespace sig {

/// Where the codec modules are: lib/akin, beside the folder that holds this program.
const std::filesystem::path& module_folder();

}  // namespace sig
