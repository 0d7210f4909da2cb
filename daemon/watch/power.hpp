#pragma once

#include <filesystem>

namespace akind {

/// Whether the machine is running down a battery of its own, by the kernel's list of `supplies`.
bool is_on_battery(const std::filesystem::path& supplies = "/sys/class/power_supply");

}  // namespace akind
