#include "client/protocol/xdg.hpp"

#include <cstdlib>

#include "akin/protocol.hpp"

namespace akin::xdg {
namespace {

std::string_view value_or(const char* variable, std::string_view fallback) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0' ? value : fallback;
}

}  // namespace

std::optional<Path> folder_from(const char* variable) {
  const char* value = std::getenv(variable);
  if (value == nullptr || *value != '/') {
    return std::nullopt;
  }
  return value;
}

Path home() {
  if (auto folder = folder_from("HOME")) {
    return *folder;
  }
  throw Error(ErrorCode::kFailed, "cannot tell where the index is: set HOME or AKIN_HOME");
}

Path config_home() {
  const auto folder = folder_from("XDG_CONFIG_HOME");
  return folder ? *folder : home() / ".config";
}

Path data_home() {
  const auto folder = folder_from("XDG_DATA_HOME");
  return folder ? *folder : home() / ".local/share";
}

std::string_view config_dirs() {
  return value_or("XDG_CONFIG_DIRS", "/etc/xdg");
}

std::string_view data_dirs() {
  return value_or("XDG_DATA_DIRS", "/usr/local/share:/usr/share");
}

}  // namespace akin::xdg
