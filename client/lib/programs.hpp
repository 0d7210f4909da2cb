#pragma once

#include <filesystem>

namespace akin {

/// The folder that holds the programs of the installation or build which this code is part of.
/// The shared library and akin's own programs each have their way to find it.
std::filesystem::path program_folder();

}  // namespace akin
