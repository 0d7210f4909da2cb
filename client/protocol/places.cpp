#include "akin/places.hpp"

#include <cstdlib>

#include "client/protocol/xdg.hpp"

namespace akin {

Places Places::from_environment() {
  if (const char* variable = std::getenv("AKIN_HOME"); variable != nullptr && *variable != '\0') {
    const auto home = std::filesystem::absolute(variable);
    return {.config = home / "config.toml", .data = home, .socket = home / "socket"};
  }

  const auto data = xdg::data_home() / "akin";
  const auto runtime = xdg::folder_from("XDG_RUNTIME_DIR");
  return {.config = xdg::config_home() / "akin/config.toml",
          .data = data,
          .socket = (runtime ? *runtime / "akin" : data) / "socket"};
}

}  // namespace akin
