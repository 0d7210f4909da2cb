#include "daemon/watch/power.hpp"

#include <fstream>
#include <string>

namespace akind {
namespace {

std::string first_line(const std::filesystem::path& path) {
  std::string line;
  std::getline(std::ifstream(path), line);
  return line;
}

}  // namespace

bool is_on_battery(const std::filesystem::path& supplies) {
  bool discharges = false;
  std::error_code none_listed;
  for (const auto& entry : std::filesystem::directory_iterator(supplies, none_listed)) {
    const std::filesystem::path& supply = entry.path();
    // A mouse or a headset has a battery too.
    if (first_line(supply / "scope") == "Device") {
      continue;
    }
    const std::string type = first_line(supply / "type");
    if (type == "Battery" || type == "UPS") {
      discharges |= first_line(supply / "status") == "Discharging";
    } else if (const std::string online = first_line(supply / "online");
               !online.empty() && online != "0") {
      // Some laptops let a full battery run down a little while they are plugged in.
      return false;
    }
  }
  return discharges;
}

}  // namespace akind
